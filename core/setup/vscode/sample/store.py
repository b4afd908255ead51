"""Try this: add the same if statement above each of the first two commits."""


def save_user(db, user):
    db.begin()
    db.insert(user)
    db.commit(user)


def save_order(db, order):
    db.begin()
    db.insert(order)
    db.commit(order)


def save_refund(db, refund):
    db.begin()
    db.insert(refund)
    db.commit(refund)
