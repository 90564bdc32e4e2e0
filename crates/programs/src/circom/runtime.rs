//! All that a module can reach: circom's four imports, and the native arithmetic.

use tacit_algebra::element;
use wasmi::{
    Caller, Error, Func, Instance, Linker, Memory, Module, Ref, ResourceLimiter, Store, TrapCode,
};

use super::arithmetic::{self, NATIVES, Native};
use super::patch::TABLE;
use crate::Log;

/// Longer messages, and deeper traces, are cut.
const MOST_TEXT_BYTES: usize = 1 << 12;
const MOST_TABLE_ENTRIES: usize = 1 << 20;
/// The fuel of a call that reads a message.
const MESSAGE_FUEL: u64 = 1000;

#[derive(Default)]
pub struct Host {
    pub memory: Option<Memory>,
    /// The address through which numbers pass.
    pub buffer: usize,
    pub log: Option<Log>,
    pub most_bytes: u64,
    pub is_out_of_memory: bool,
    /// The templates and lines of a failure, innermost first.
    pub trace: String,
    line: String,
    is_reading_message: bool,
}

/// Runs the module's start, with all that it may import.
pub fn instantiate(store: &mut Store<Host>, module: &Module) -> Result<Instance, Error> {
    store.limiter(|host| host);
    let mut linker = Linker::new(module.engine());
    linker.func_wrap("runtime", "exceptionHandler", |code: i32| {
        Err::<(), _>(Error::i32_exit(code))
    })?;
    linker.func_wrap("runtime", "printErrorMessage", |mut caller: Caller<'_, Host>| {
        let message = message(&mut caller)?;
        append(&mut caller.data_mut().trace, "; ", message.trim());
        Ok(())
    })?;
    linker.func_wrap("runtime", "writeBufferMessage", |mut caller: Caller<'_, Host>| {
        let message = message(&mut caller)?;
        let Host { log, line, .. } = caller.data_mut();
        match log {
            Some(log) if message == "\n" => log(&std::mem::take(line)),
            Some(_) => append(line, " ", &message),
            None => (),
        }
        Ok(())
    })?;
    linker.func_wrap("runtime", "showSharedRWMemory", |mut caller: Caller<'_, Host>| {
        spend(&mut caller, MESSAGE_FUEL)?;
        let Host { memory: Some(memory), log: Some(_), buffer, .. } = *caller.data() else {
            return Ok(());
        };
        let number = arithmetic::integer(memory.data(&caller), buffer).unwrap_or_default();
        append(&mut caller.data_mut().line, " ", &element::to_decimal(arithmetic::reduced(number)));
        Ok(())
    })?;
    let instance = linker.instantiate_and_start(&mut *store, module)?;
    store.data_mut().memory = instance.get_memory(&*store, "memory");
    if let Some(table) = instance.get_table(&*store, TABLE) {
        for (place, native) in (0..).zip(&NATIVES) {
            let function = match native.arity {
                2 => Func::wrap(&mut *store, |caller: Caller<'_, Host>, a: u32, b: u32| {
                    call(caller, native, [a, b, 0])
                }),
                _ => Func::wrap(&mut *store, |caller: Caller<'_, Host>, a: u32, b: u32, c: u32| {
                    call(caller, native, [a, b, c])
                }),
            };
            table.set(&mut *store, place, Ref::Func(function.into()))?;
        }
    }
    Ok(instance)
}

fn call(mut caller: Caller<'_, Host>, native: &Native, addresses: [u32; 3]) -> Result<(), Error> {
    spend(&mut caller, native.fuel)?;
    let memory = caller.data().memory.map(|memory| memory.data_mut(&mut caller));
    let done =
        memory.and_then(|memory| (native.run)(memory, addresses.map(|address| address as usize)));
    done.ok_or_else(|| TrapCode::MemoryOutOfBounds.into())
}

fn spend(caller: &mut Caller<'_, Host>, fuel: u64) -> Result<(), Error> {
    let left = caller.get_fuel()?.checked_sub(fuel).ok_or(TrapCode::OutOfFuel)?;
    caller.set_fuel(left)
}

fn append(text: &mut String, separator: &str, more: &str) {
    if text.len() < MOST_TEXT_BYTES {
        *text += if text.is_empty() { "" } else { separator };
        *text += more;
    }
}

/// The characters of `getMessageChar`, up to a zero. Were that to ask for a message itself, the host's stack would overflow.
fn message(caller: &mut Caller<'_, Host>) -> Result<String, Error> {
    spend(caller, MESSAGE_FUEL)?;
    let next = caller.get_export("getMessageChar").and_then(wasmi::Extern::into_func);
    let next = next
        .filter(|_| !caller.data().is_reading_message)
        .ok_or(TrapCode::UnreachableCodeReached)?;
    let (next, mut bytes) = (next.typed::<(), u32>(&*caller)?, Vec::new());
    caller.data_mut().is_reading_message = true;
    while bytes.len() < MOST_TEXT_BYTES
        && let byte @ 1.. = next.call(&mut *caller, ())?
    {
        spend(caller, MESSAGE_FUEL / 10)?;
        bytes.push(byte as u8);
    }
    caller.data_mut().is_reading_message = false;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

impl ResourceLimiter for Host {
    fn memory_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> Result<bool, wasmi::errors::LimiterError> {
        self.is_out_of_memory |= desired as u64 > self.most_bytes;
        Ok(!self.is_out_of_memory)
    }

    fn table_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> Result<bool, wasmi::errors::LimiterError> {
        Ok(desired <= MOST_TABLE_ENTRIES)
    }

    fn instances(&self) -> usize {
        1
    }

    fn tables(&self) -> usize {
        2
    }

    fn memories(&self) -> usize {
        1
    }
}
