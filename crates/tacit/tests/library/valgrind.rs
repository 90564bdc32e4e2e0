//! Runs a test again under valgrind, which reports any branch or address that depends on uninitialised memory.
//! Secrets are marked as such. It has neither AVX-512 nor ADX.

use std::hint::black_box;
use std::process::Command;

/// The numbers of the client requests in valgrind.h and memcheck.h.
const IS_RUNNING: usize = 0x1001;
const COUNT_ERRORS: usize = 0x1201;
const MARK_UNDEFINED: usize = 0x4d43_0001;
const MARK_DEFINED: usize = 0x4d43_0002;

#[allow(unsafe_code)]
fn request(number: usize, bytes: &mut [u8]) -> usize {
    let (arguments, mut result) =
        ([number, bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0, 0, 0], 0);
    // SAFETY: the rotations make two whole turns, so a processor changes only its flags.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3; rol rdi, 13; rol rdi, 61; rol rdi, 51; xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") result,
        );
    }
    result
}

pub fn disclose(bytes: &mut [u8]) {
    request(MARK_DEFINED, bytes);
}

/// The errors that `work` has with the last `count` bytes of `file` secret.
pub fn leaks(mut file: Vec<u8>, count: usize, work: impl FnOnce(&[u8])) -> usize {
    let (start, before) = (file.len() - count, request(COUNT_ERRORS, &mut []));
    request(MARK_UNDEFINED, &mut file[start..]);
    work(&file);
    request(COUNT_ERRORS, &mut []) - before
}

/// Requires `case` to count no leak, on each of these kernels. It is all that its test does.
pub fn expect_no_leak(kernels: &[&str], case: impl FnOnce() -> usize) {
    if request(IS_RUNNING, &mut []) == 0 {
        return kernels.iter().copied().for_each(run_this_test_again);
    }
    tacit_core::secrecy::OBSERVER.set(disclose).unwrap();
    assert_eq!(case(), 0);
    let lookup = |secret: &[u8]| {
        black_box(black_box([0u8; 256])[usize::from(secret[0])]);
    };
    assert!(leaks(vec![1], 1, lookup) > 0, "valgrind missed a table that a secret indexes");
}

fn run_this_test_again(kernels: &str) {
    let output = Command::new("valgrind")
        .arg(concat!("--suppressions=", env!("CARGO_MANIFEST_DIR"), "/tests/library/valgrind.supp"))
        .arg("--quiet")
        .arg(std::env::current_exe().unwrap())
        .args(["--include-ignored", "--exact", std::thread::current().name().unwrap()])
        .envs([("TACIT_KERNELS", kernels), ("RAYON_NUM_THREADS", "1")])
        .output()
        .expect("valgrind is installed");
    let [report, errors] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(report.contains("ok. 1 passed"), "on {kernels}: {report}{errors}");
}
