from prices import tax, total


def amount_due(cart):
    return total(cart.items) + tax(cart.items)
