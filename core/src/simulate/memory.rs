//! An address space with gaps: the program and its heap from the bottom up, and the stack just below 2 GiB.
//!
//! All of it is one vector. Counting addresses from the stack's lowest, and modulo 2 GiB, puts the heap at the end,
//! where it can grow. The first write to a page after each checkpoint keeps a copy of that page.

use crate::prelude::*;

pub const PAGE: usize = 4096;
pub const STACK_BYTES: u64 = 8 << 20;
/// Every address is below this, so that it is positive even as a C `int`.
pub const TOP: u64 = 1 << 31;
pub const STACK_BOTTOM: u64 = TOP - STACK_BYTES;

// What may be done with a page.
pub const READ: u8 = 1;
pub const WRITE: u8 = 2;
/// It may be written, and has been copied since the last checkpoint.
const KEPT: u8 = 4;

/// A page's number, and what it held.
pub type OldPage = (usize, Box<[u8]>);

pub struct Memory {
    bytes: Vec<u8>,
    rights: Vec<u8>,
    /// The pages that have changed since the last checkpoint.
    kept: Vec<OldPage>,
}

#[inline(always)]
fn place(address: u64) -> usize {
    (address.wrapping_add(STACK_BYTES) % TOP) as usize
}

impl Default for Memory {
    /// With only the stack.
    fn default() -> Self {
        let bytes = STACK_BYTES as usize;
        Self { bytes: vec![0; bytes], rights: vec![READ | WRITE; bytes / PAGE], kept: Vec::new() }
    }
}

impl Memory {
    /// Gives rights to the pages that these addresses touch. `None` if the host has no room.
    pub fn map(&mut self, start: u64, end: u64, rights: u8) -> Option<()> {
        need(end < STACK_BOTTOM)?;
        let pages = place(start) / PAGE..place(end).div_ceil(PAGE);
        if pages.end > self.rights.len() {
            self.bytes.try_reserve(pages.end * PAGE - self.bytes.len()).ok()?;
            self.bytes.resize(pages.end * PAGE, 0);
            self.rights.resize(pages.end, 0);
        }
        self.rights[pages].iter_mut().for_each(|own| *own |= rights);
        Some(())
    }

    #[inline(always)]
    pub fn allows(&self, address: u64, right: u8) -> bool {
        let page = place(address) / PAGE;
        address < TOP && page < self.rights.len() && self.rights[page] & right != 0
    }

    /// The first of these addresses that lacks a right.
    pub fn first_without(&self, start: u64, length: u64, right: u8) -> Option<u64> {
        let mut address = start;
        while address - start < length {
            if !self.allows(address, right) {
                return Some(address);
            }
            address = (address | (PAGE as u64 - 1)) + 1;
        }
        None
    }

    pub fn read(&self, address: u64, length: u64) -> Option<&[u8]> {
        need(self.first_without(address, length, READ).is_none())?;
        Some(if length == 0 { &[] } else { &self.bytes[place(address)..][..length as usize] })
    }

    /// Changes nothing unless it may change all.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Option<()> {
        need(self.first_without(address, bytes.len() as u64, WRITE).is_none())?;
        let start = place(address);
        for page in start / PAGE..(start + bytes.len()).div_ceil(PAGE) {
            if self.rights[page] & KEPT == 0 {
                self.rights[page] |= KEPT;
                self.kept.push((page, self.bytes[page * PAGE..][..PAGE].into()));
            }
        }
        self.fill(address, bytes);
        Some(())
    }

    /// For the loader: writes to mapped pages whatever their rights, and for good.
    pub fn fill(&mut self, address: u64, bytes: &[u8]) {
        self.bytes[place(address)..][..bytes.len()].copy_from_slice(bytes);
    }

    /// The eight bytes at an address, if they are in one page that has a right.
    #[inline(always)]
    fn word(&mut self, address: u64, right: u8) -> Option<&mut [u8; 8]> {
        let start = place(address);
        if start % PAGE > PAGE - 8 || !self.allows(address, right) {
            return None;
        }
        self.bytes.get_mut(start..)?.first_chunk_mut()
    }

    /// There may be anything above the `bits` that are asked for.
    #[inline(always)]
    pub fn load(&mut self, address: u64, bits: u32) -> Option<u64> {
        match self.word(address, READ) {
            Some(word) => Some(u64::from_le_bytes(*word)),
            None => self.number(address, bits / 8),
        }
    }

    #[inline(never)]
    pub fn number(&self, address: u64, bytes: u32) -> Option<u64> {
        Some(self.read(address, bytes.into())?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    #[inline(always)]
    pub fn store(&mut self, address: u64, bits: u32, value: u64) -> Option<()> {
        let Some(word) = self.word(address, KEPT) else {
            return self.write(address, &value.to_le_bytes()[..bits as usize / 8]);
        };
        match bits {
            64 => *word = value.to_le_bytes(),
            32 => *word.first_chunk_mut()? = (value as u32).to_le_bytes(),
            16 => *word.first_chunk_mut()? = (value as u16).to_le_bytes(),
            _ => word[0] = value as u8,
        }
        Some(())
    }

    /// What the changed pages held at the last checkpoint. From now on, changes count from here.
    pub fn take_old_pages(&mut self) -> Vec<OldPage> {
        self.kept.iter().for_each(|&(page, _)| self.rights[page] &= !KEPT);
        core::mem::take(&mut self.kept)
    }

    pub fn restore(&mut self, pages: Vec<OldPage>) {
        for (page, bytes) in pages {
            self.bytes[page * PAGE..][..PAGE].copy_from_slice(&bytes);
        }
    }
}
