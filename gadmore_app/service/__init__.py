"""`gadmore up`: the servers, the worker and the deployments on this machine."""
