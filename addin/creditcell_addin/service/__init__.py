"""A model behind HTTP. It needs FastAPI and uvicorn, from the extra `service`."""
