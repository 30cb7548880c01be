def handle(event, context):
    return {"rows": len(event["orders"])}
