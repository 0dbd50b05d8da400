"""Any endpoint that speaks the MTurk Requester API, through boto3."""
