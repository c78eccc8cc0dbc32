"""The working paper and the sample, as workbooks."""
