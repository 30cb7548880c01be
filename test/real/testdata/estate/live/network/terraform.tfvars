cidr  = "10.20.0.0/16"
zones = ["us-east-1a", "us-east-1b"]
