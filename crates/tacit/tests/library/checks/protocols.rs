//! Elections, shuffles, ranges and balances.
