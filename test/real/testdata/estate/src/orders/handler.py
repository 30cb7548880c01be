from prices import total


def handle(event, context):
    return {"total": total(event["items"])}
