"""The listening experiment: its server, page, storage and export."""
