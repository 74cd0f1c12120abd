# yaml-language-server: $schema=../../schemas/internal.schema.json
# These facts bear on which of the versions that fit is preferred. In a name, * matches any run of characters.
kind: internal

as-of:
  # 'as-of' does not apply to these. An old set of certificates or time zones is only wrong, and an old C++ runtime
  # would hide the system's from code that is compiled today.
  always-newest: ca-certificates certifi tzdata libgcc* libstdcxx* libgomp _libgcc_mutex _openmp_mutex
  # These break on a Python that came after them, although their metadata allows it. When Python is newer than the
  # day, they are taken from its time instead.
  follow-python: pip setuptools wheel cython
  # conda's Python links extensions with this linker, which before release 2.38 cannot read glibc 2.36 and later.
  not-before: {ld_impl_*: "2022-12-01"}

# A row gives the Pythons on which a much-used feature of some releases works. The rest of the framework runs on other
# Pythons too, so this is only a preference. Each bound is the one that the release checks in its own code.
preferred-pythons:
  - {framework: pytorch, releases: "2.0", python: "<3.11", feature: torch.compile}
  - {framework: pytorch, releases: ">=2.1,<2.4", python: "<3.12", feature: torch.compile}
  - {framework: pytorch, releases: ">=2.4,<2.6", python: "<3.13", feature: torch.compile}
  - {framework: pytorch, releases: ">=2.6,<2.10", python: "<3.14", feature: torch.compile}
  - {framework: pytorch, releases: ">=2.10,<2.15", python: "<3.15", feature: torch.compile}
