//! What the processor offers.

pub const CACHE_LINE_BYTES: i64 = 64;
pub const PAGE_BYTES: i64 = 4096;

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub vector_bits: i64,
    pub register_count: i64,
    /// The widest vectors of bytes.
    pub integer_bits: i64,
    /// Whether it has VNNI.
    pub has_byte_products: bool,
    pub has_fma: bool,
    /// Whether the function may ask the kernel for scratch space.
    pub can_map_memory: bool,
}

impl Target {
    #[cfg(test)]
    pub const AVX2: Target = Target {
        vector_bits: 256,
        register_count: 16,
        integer_bits: 256,
        has_byte_products: false,
        has_fma: true,
        can_map_memory: true,
    };
    /// Whether cutting a vector out of two others beats loading it. One this wide straddles two cache lines.
    pub fn prefers_splicing(self, element_bits: u32, lanes: i64) -> bool {
        element_bits >= 32 && i64::from(element_bits) * lanes == 512
    }

    /// Whether it has mask registers.
    pub fn has_mask_registers(self) -> bool {
        self.register_count >= 32
    }

    /// Whether loads and stores of elements this wide can be masked without branches.
    pub fn can_mask(self, element_bits: u32) -> bool {
        self.has_mask_registers() || (self.vector_bits >= 256 && element_bits >= 32)
    }
}
