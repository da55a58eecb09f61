"""Times the kit beside its peers. Run `make bench`."""
