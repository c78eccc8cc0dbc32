"""What an auditor would use instead."""
