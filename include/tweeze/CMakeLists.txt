configure_file(Version.h.in Version.h)
