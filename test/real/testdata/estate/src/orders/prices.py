def total(items):
    return sum(item["cents"] for item in items)
