use ark_bn254::Fr;
use ark_ff::PrimeField;
use tacit_core::json::Json;
use tacit_core::text::Text;
use tacit_core::{Error, Result, memory};
use wasmi::{
    CompilationMode, Config, Engine, Instance, Module, Store, TrapCode, WasmParams, WasmResults,
};
use zeroize::{Zeroize, Zeroizing};

use super::arithmetic;
use super::inputs::{self, Signal};
use super::patch::Outline;
use super::runtime::{self, Host};
use crate::Run;
use crate::run::spent;

/// The limits at a budget of 1: so much, and so much more for each wire. A unit of fuel is about an instruction.
const FUEL: [u64; 2] = [1 << 31, 1 << 16];
const BYTES: [u64; 2] = [1 << 28, 1 << 10];
/// A list is counted up to this many values too many, for the error to say how many it has.
const SPARE_VALUES: usize = 1 << 12;

/// The module that `circom --wasm` writes. It runs any number of times, from any thread.
pub struct Calculator {
    module: Module,
    wires: usize,
    pub(super) most_fuel: u64,
}

/// An instance of the module. Its memory is wiped when it is dropped.
pub(super) struct Machine {
    pub store: Store<Host>,
    instance: Option<Instance>,
    most_fuel: u64,
}

impl Calculator {
    /// Reads the module of a circuit that has so many `wires`.
    pub fn new(file: &[u8], wires: usize, run: &Run) -> Result<Self> {
        let patched = Outline::read(file).and_then(|outline| outline.patch(file, &[]));
        Self::unpatched(&patched.map_err(|cause| not_a_module(cause.message()))?, wires, run)
    }

    pub(super) fn unpatched(file: &[u8], wires: usize, run: &Run) -> Result<Self> {
        let mut config = Config::default();
        config
            .consume_fuel(true)
            .ignore_custom_sections(true)
            .compilation_mode(CompilationMode::Lazy);
        let module = Module::new(&Engine::new(&config), file).map_err(not_a_module)?;
        if module.imports().any(|import| import.module() == "env") {
            return Err(Error::input("this module imports from `env`, as those of circom 1 do")
                .with_help("compile the circuit with circom 2 and --wasm"));
        }
        let calculator = Self { module, wires, most_fuel: FUEL[0] + FUEL[1] * wires as u64 };
        let mut machine = calculator.start(run)?;
        if machine.call::<_, u32>("getVersion", ())? != 2 {
            return Err(Error::input("this module is not from circom 2"));
        }
        machine.call::<_, ()>("getRawPrime", ())?;
        if machine.number()? != Fr::MODULUS {
            return Err(Error::input("this module is for another prime than BN254's")
                .with_help("compile the circuit with --prime bn128"));
        }
        match machine.call::<_, u32>("getWitnessSize", ())? as usize {
            found if found == wires => Ok(calculator),
            found => Err(Error::input(format!(
                "this module is for a circuit of {found} wires, and the statement has {wires}"
            ))
            .with_help("take both from one run of circom")),
        }
    }

    /// The number of wires.
    pub fn wires(&self) -> usize {
        self.wires
    }

    /// Every wire's value, for an `input.json`.
    pub fn witness(&self, file: &[u8], run: &Run) -> Result<Zeroizing<Vec<Fr>>> {
        let (text, mut machine) = (Text::decode(file)?, self.start(run)?);
        let expected = machine.call::<_, u32>("getInputSize", ())? as usize;
        let signals = inputs::read(Json::parse(&text)?, expected.saturating_add(SPARE_VALUES))?;
        // Only a fresh instance gives no size for a name that it does not know.
        for Signal { name, values, source } in &signals {
            match machine.call::<_, i32>("getInputSignalSize", hash(name))? {
                ..=0 if values.is_empty() => (),
                ..=0 => return Err(source.error(format!("the circuit has no input {name}"))),
                size if size as usize == values.len() => (),
                size => {
                    return Err(source
                        .error(format!("{name} has {} values; expected {size}", values.len())));
                }
            }
        }
        let given: usize = signals.iter().map(|signal| signal.values.len()).sum();
        if given != expected {
            return Err(Error::input(format!(
                "an input is missing: there are {given} values, and the circuit takes {expected}"
            )));
        }
        machine.call::<_, ()>("init", 0)?;
        for Signal { name, values, .. } in &signals {
            let (high, low) = hash(name);
            for (place, value) in (0u32..).zip(values.iter()) {
                machine.set_number(value)?;
                machine.call::<_, ()>("setInputSignal", (high, low, place))?;
            }
        }
        machine.wires(self.wires)
    }

    pub(super) fn start(&self, run: &Run) -> Result<Machine> {
        let most_bytes = (BYTES[0] + BYTES[1] * self.wires as u64).saturating_mul(run.budget);
        let mut store = Store::new(self.module.engine(), Host::default());
        (store.data_mut().log, store.data_mut().most_bytes) = (run.log.clone(), most_bytes);
        let most_fuel = self.most_fuel.saturating_mul(run.budget);
        store.set_fuel(most_fuel).expect("the engine meters fuel");
        let mut machine = Machine { store, instance: None, most_fuel };
        let instance = runtime::instantiate(&mut machine.store, &self.module);
        machine.instance = Some(instance.map_err(|cause| machine.explain(&cause))?);
        machine.store.data_mut().buffer =
            machine.call::<_, u32>("getSharedRWMemoryStart", ())? as usize;
        Ok(machine)
    }
}

impl Machine {
    pub fn call<P: WasmParams, R: WasmResults>(&mut self, name: &str, arguments: P) -> Result<R> {
        self.function(name)?.call(&mut self.store, arguments).map_err(|cause| self.explain(&cause))
    }

    fn function<P: WasmParams, R: WasmResults>(
        &self,
        name: &str,
    ) -> Result<wasmi::TypedFunc<P, R>> {
        let function =
            self.instance.and_then(|instance| instance.get_typed_func(&self.store, name).ok());
        function.ok_or_else(|| not_a_module(format!("it lacks the function {name}")))
    }

    fn wires(&mut self, count: usize) -> Result<Zeroizing<Vec<Fr>>> {
        memory::require(32 * count as u64, "this witness")?;
        let (load, mut wires) =
            (self.function::<u32, ()>("getWitness")?, Zeroizing::new(Vec::with_capacity(count)));
        for wire in 0..count as u32 {
            load.call(&mut self.store, wire).map_err(|cause| self.explain(&cause))?;
            wires.push(arithmetic::reduced(self.number()?));
        }
        Ok(wires)
    }

    pub fn memory(&mut self) -> &mut [u8] {
        self.store.data().memory.map_or(&mut [], |memory| memory.data_mut(&mut self.store))
    }

    fn number(&mut self) -> Result<ark_ff::BigInt<4>> {
        let buffer = self.store.data().buffer;
        arithmetic::integer(self.memory(), buffer)
            .ok_or_else(|| not_a_module("its buffer is outside its memory"))
    }

    fn set_number(&mut self, value: &Fr) -> Result<()> {
        let buffer = self.store.data().buffer;
        arithmetic::put(self.memory(), buffer, value.into_bigint())
            .ok_or_else(|| not_a_module("its buffer is outside its memory"))
    }

    fn explain(&self, cause: &wasmi::Error) -> Error {
        let Host { trace, most_bytes, is_out_of_memory, .. } = self.store.data();
        let fault = match (cause.i32_exit_status(), cause.as_trap_code()) {
            _ if *is_out_of_memory => return spent(*most_bytes, "bytes of memory"),
            (_, Some(TrapCode::OutOfFuel)) => return spent(self.most_fuel, "steps"),
            (Some(3), _) => "a signal is set twice",
            (Some(4), _) => "an assertion or a constraint fails",
            (Some(5), _) => "the program has no memory left",
            (Some(6 | 7), _) => "an index is out of bounds",
            (_, Some(TrapCode::IntegerDivisionByZero)) => "the program divides an integer by zero",
            (_, Some(TrapCode::StackOverflow)) => "the program's calls nest too deeply",
            (Some(_), _) | (_, Some(_)) => "the program stops with a fault",
            (None, None) => return not_a_module(cause),
        };
        Error::unsatisfied(if trace.is_empty() {
            fault.to_owned()
        } else {
            format!("{fault}: {trace}")
        })
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // Pages that were never written stay unmapped.
        for page in self
            .memory()
            .chunks_mut(1 << 12)
            .filter(|page| page.iter().fold(0, |any, byte| any | byte) != 0)
        {
            page.zeroize();
        }
    }
}

fn not_a_module(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("this is not a witness calculator of circom 2: {cause}"))
}

/// The high and low words of a name's FNV-1a.
fn hash(name: &str) -> (u32, u32) {
    let hash = name.bytes().fold(0xcbf2_9ce4_8422_2325u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    ((hash >> 32) as u32, hash as u32)
}
