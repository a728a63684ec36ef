//! A disk that fails on demand and loses power, under the real binary. `disk.c` is its other half.

use std::{
    fs::{self, File},
    os::unix::fs::FileExt,
    path::PathBuf,
    process::Command,
};

use fastrand::Rng;

use crate::{
    harness::{Database, Run, Server},
    services::output_of,
};

const SECTOR: usize = 512;
/// See [`Disk::stall_reads`].
pub const SLOW_TEXT: &str = "slow to read";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// The process dies. [`Disk::cut_power`] does the rest.
    PowerCut,
    /// From this call on, no file can grow.
    Full,
    /// One write or sync does nothing, and reports an I/O error.
    Fails,
    /// One write or sync takes effect, and still reports an I/O error.
    FailsLate,
    /// As `Fails`, counting only syncs.
    SyncFails,
    /// As `Fails`, counting only syncs of the database itself.
    CheckpointFails,
    /// As `PowerCut`, counting only syncs.
    DiesInSync,
}

/// The words of the control file.
enum Control {
    Countdown,
    Fault,
    SyncMicros,
    IgnoreSyncs,
    Struck,
    StallReads,
    StalledReads,
}

const WRITE: usize = 0;
const TRUNCATE: usize = 1;
const SYNC: usize = 2;
const FAILED_SYNC: usize = 3;

pub struct Disk {
    pub database: Database,
    shim: PathBuf,
    control: File,
    /// The database and its write-ahead log, as they were on the platter when the log of calls began.
    platter: [Vec<u8>; 2],
}

impl Disk {
    pub fn new() -> Self {
        let database = Database::sqlite();
        let mut server = Server::on(&database, &[]);
        server.signal("TERM");
        server.wait();
        Self::holding(database)
    }

    /// No process may have the database open.
    pub fn holding(database: Database) -> Self {
        let (shim, source) =
            (database.file("disk.so"), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults/disk.c"));
        let flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", source, "-o"];
        output_of(Command::new("cc").args(flags).arg(&shim));
        let control = File::create_new(database.file("control")).unwrap();
        control.set_len(4096).unwrap();
        let mut disk = Self { database, shim, control, platter: Default::default() };
        disk.platter = disk.files().map(|file| fs::read(file).unwrap_or_default());
        File::create(disk.database.file("calls")).unwrap();
        disk
    }

    fn files(&self) -> [String; 2] {
        ["", "-wal"].map(|suffix| format!("{}{suffix}", self.database.location))
    }

    pub fn under<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("LD_PRELOAD", &self.shim)
            .env("DISK_DATABASE", fs::canonicalize(&self.database.location).unwrap())
            .env("DISK_LOG", self.database.file("calls"))
            .env("DISK_CONTROL", self.database.file("control"))
    }

    pub fn serve(&self) -> Server {
        Server::with(&self.database, |command| self.under(command))
    }

    /// An audit stores its verdict, and a write that the shim has not seen would break the log.
    #[track_caller]
    pub fn assert_sound(&self) {
        Run::of(self.under(&mut self.database.command()).arg("audit")).ok();
    }

    /// Opens the database, which recovers and checkpoints it, then commits once and closes it.
    pub fn open_and_close(&self) -> Run {
        Run::of(
            self.under(&mut self.database.command()).args(["keys", "create", "--scope", "read"]),
        )
    }

    fn set(&self, word: Control, value: i64) {
        self.control.write_all_at(&value.to_ne_bytes(), word as u64 * 8).unwrap();
    }

    /// Makes the `call`th write or sync from now meet `fault`.
    pub fn arm(&self, fault: Fault, call: u64) {
        self.set(Control::Struck, 0);
        self.set(Control::Countdown, call as i64);
        self.set(Control::Fault, fault as i64);
    }

    pub fn mend(&self) {
        self.set(Control::Fault, Fault::None as i64);
    }

    fn get(&self, word: Control) -> usize {
        let mut bytes = [0; 8];
        self.control.read_exact_at(&mut bytes, word as u64 * 8).unwrap();
        i64::from_ne_bytes(bytes) as usize
    }

    pub fn has_struck(&self) -> bool {
        self.get(Control::Struck) != 0
    }

    pub fn struck_a_sync(&self) -> bool {
        self.get(Control::Struck) == 1 + SYNC
    }

    /// While this is on, no read of a page that holds [`SLOW_TEXT`] returns.
    pub fn stall_reads(&self, stall: bool) {
        self.set(Control::StallReads, stall.into());
    }

    pub fn stalled_reads(&self) -> usize {
        self.get(Control::StalledReads)
    }

    /// With `None`, no sync returns until a time is set again.
    pub fn sync_takes(&self, micros: Option<i64>) {
        self.set(Control::SyncMicros, micros.unwrap_or(-1));
    }

    /// As `PRAGMA synchronous = OFF` does.
    pub fn ignore_syncs(&self, ignore: bool) {
        self.set(Control::IgnoreSyncs, ignore.into());
    }

    /// Leaves in the files what was synced, and any mixture of the sectors that were not.
    /// No process may have them open.
    pub fn cut_power(&mut self, rng: &mut Rng) {
        let survival = rng.choice([0.0, 0.5, 0.98, 1.0]).unwrap();
        self.cut_power_keeping(|| rng.f64() < survival);
    }

    pub fn cut_power_keeping(&mut self, mut keeps_sector: impl FnMut() -> bool) {
        let log = fs::read(self.database.file("calls")).unwrap();
        let (mut log, mut unsynced) = (&log[..], [Vec::new(), Vec::new()]);
        while let Some((head, rest)) = log.split_first_chunk::<32>() {
            let word = |index: usize| i64::from_ne_bytes(head.as_chunks().0[index]) as usize;
            let (action, file, offset) = (word(0), word(1), word(2));
            let Some((data, rest)) = rest.split_at_checked(word(3)) else { break };
            let (platter, unsynced) = (&mut self.platter[file], &mut unsynced[file]);
            match action {
                WRITE | TRUNCATE => unsynced.push((offset, data)),
                SYNC => unsynced.drain(..).for_each(|change| apply(platter, change)),
                // Linux marks the pages clean: they can still be read, but no later sync stores them.
                FAILED_SYNC => unsynced.clear(),
                _ => (*platter, *unsynced) = Default::default(),
            }
            log = rest;
        }

        for ((path, platter), unsynced) in self.files().iter().zip(&mut self.platter).zip(unsynced)
        {
            let sectors = unsynced.into_iter().flat_map(by_sector);
            sectors.filter(|_| keeps_sector()).for_each(|change| apply(platter, change));
            fs::write(path, platter).unwrap();
        }
        let _ = fs::remove_file(format!("{}-shm", self.database.location));
        File::create(self.database.file("calls")).unwrap();
    }
}

/// Bytes at an offset. With no bytes, the file is cut there.
type Change<'a> = (usize, &'a [u8]);

fn apply(file: &mut Vec<u8>, (offset, data): Change) {
    let end = offset + data.len();
    if data.is_empty() || end > file.len() {
        file.resize(end, 0);
    }
    file[offset..end].copy_from_slice(data);
}

fn by_sector((offset, data): Change<'_>) -> impl Iterator<Item = Change<'_>> {
    let (first, rest) = data.split_at(data.len().min(SECTOR - offset % SECTOR));
    let later = (offset + first.len()..).step_by(SECTOR).zip(rest.chunks(SECTOR));
    std::iter::once((offset, first)).chain(later)
}
