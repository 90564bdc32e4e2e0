//! The relayer's service, in real processes. Whatever touches the store runs on both.

#![cfg(target_os = "linux")]

macro_rules! on_both_stores {
    ($($name:ident),* $(,)?) => {
        mod on_sqlite {$(
            #[test]
            fn $name() {
                super::$name(super::Stage::on_sqlite());
            }
        )*}
        mod on_postgres {$(
            #[test]
            #[ignore = "conformance: needs PostgreSQL"]
            fn $name() {
                super::$name(super::Stage::on_postgres());
            }
        )*}
    };
}

mod clients;
mod conformance_chain;
mod faults;
mod jobs;
mod postgres;
mod stage;
mod stored;
mod strangers;
