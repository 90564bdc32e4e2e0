//! Ring-LWE and BFV.
