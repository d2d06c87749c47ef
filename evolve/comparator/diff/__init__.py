"""The changes between two specs, for people. No gate reads them."""
