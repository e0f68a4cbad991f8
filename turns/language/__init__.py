"""Reading and writing English and Chinese. Nothing here knows a business or a clock."""
