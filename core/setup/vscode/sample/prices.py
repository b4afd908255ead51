"""Try this: rename total to subtotal by hand, and press Alt+N."""

TAX_RATE = 0.2


def total(items):
    return sum(item.price for item in items)


def tax(items):
    return round(total(items) * TAX_RATE)


def is_free(items):
    return total(items) == 0
