"""Seeded generator of loop programs, and the differential test that runs them.

    families -> builder -> Program -> kernel, unit -> check -> shrink

Families aim at well-defined programs but need not prove it. The reference build runs each call under
UBSan and between guard pages, and a call that it rejects never reaches an optimized build. The same
filter keeps shrunk programs well defined.
"""
