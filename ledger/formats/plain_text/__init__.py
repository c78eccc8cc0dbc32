"""Plain-text accounting: Beancount, Ledger and hledger."""
