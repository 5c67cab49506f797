#pragma once
#include "cpu/simd/kernels/batch.hpp"
#include "math/half.hpp"

// Between a batch and contiguous elements, which are unsigned and may be narrower than its lanes.
namespace weft::simd::WEFT_TARGET {

template <typename Element>
using Lanes = Batch<Word<Element>>;

#ifdef WEFT_AVX512

template <typename Element>
auto mask_register(Lanes<Element> mask) {
  if constexpr (sizeof(Element) == 8) {
    return _mm512_movepi64_mask(mask);
  } else {
    return _mm512_movepi32_mask(mask);
  }
}

// Lanes that are masked off are not read, and give 0.
template <typename Element>
Lanes<Element> load_where(Lanes<Element> mask, intptr_t address) {
  const auto bits = mask_register<Element>(mask);
  const auto* source = reinterpret_cast<const void*>(address);
  if constexpr (sizeof(Element) == 1) {
    return _mm512_maskz_cvtepu8_epi32(bits, _mm_maskz_loadu_epi8(bits, source));
  } else if constexpr (sizeof(Element) == 2) {
    return _mm512_maskz_cvtepu16_epi32(bits, _mm256_maskz_loadu_epi16(bits, source));
  } else if constexpr (sizeof(Element) == 4) {
    return _mm512_maskz_loadu_epi32(bits, source);
  } else {
    return _mm512_maskz_loadu_epi64(bits, source);
  }
}

template <typename Element>
void store_where(Lanes<Element> mask, intptr_t address, Lanes<Element> value) {
  const auto bits = mask_register<Element>(mask);
  auto* destination = reinterpret_cast<void*>(address);
  if constexpr (sizeof(Element) == 1) {
    _mm512_mask_cvtepi32_storeu_epi8(destination, bits, value);
  } else if constexpr (sizeof(Element) == 2) {
    _mm512_mask_cvtepi32_storeu_epi16(destination, bits, value);
  } else if constexpr (sizeof(Element) == 4) {
    _mm512_mask_storeu_epi32(destination, bits, value);
  } else {
    _mm512_mask_storeu_epi64(destination, bits, value);
  }
}

#else

template <typename Element>
Lanes<Element> load_where(Lanes<Element> mask, intptr_t address) {
#ifdef WEFT_AVX2
  if constexpr (sizeof(Element) == 4) {
    return _mm256_maskload_epi32(reinterpret_cast<const int*>(address), mask);
  } else if constexpr (sizeof(Element) == 8) {
    return _mm256_maskload_epi64(reinterpret_cast<const long long*>(address), mask);
  }
#endif
  return each_lane<Word<Element>>([&](int i) -> Element {
    return vector_of(mask)[i] != 0 ? read<Element>(address + i * bytes<Element>) : 0;
  });
}

template <typename Element>
void store_where(Lanes<Element> mask, intptr_t address, Lanes<Element> value) {
  for (int i = 0; i < lanes<Word<Element>>; ++i) {
    if (vector_of(mask)[i] == 0) continue;
    write(address + i * bytes<Element>, static_cast<Element>(vector_of(value)[i]));
  }
}

#endif

// Bytes or pairs of them, with zeros above. GCC 12 takes seven instructions or more for the same
// conversion of its own vectors.
template <typename Element>
Batch<uint32_t> load_widened(intptr_t address) {
#if defined(WEFT_AVX512)
  if constexpr (sizeof(Element) == 1) {
    return _mm512_maskz_cvtepu8_epi32(0xffff,
                                      _mm_loadu_si128(reinterpret_cast<const __m128i*>(address)));
  } else {
    return _mm512_maskz_cvtepu16_epi32(
        0xffff, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(address)));
  }
#elif defined(WEFT_AVX2)
  if constexpr (sizeof(Element) == 1) {
    return _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(read<int64_t>(address)));
  } else {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(address)));
  }
#else
  Vector<uint16_t> pairs;
  if constexpr (sizeof(Element) == 1) {
    const auto low = reinterpret_cast<Vector<uint8_t>>(Vector<uint32_t>{read<uint32_t>(address)});
    pairs = reinterpret_cast<Vector<uint16_t>>(__builtin_shufflevector(
        low, Vector<uint8_t>{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
  } else {
    pairs = reinterpret_cast<Vector<uint16_t>>(Vector<uint64_t>{read<uint64_t>(address)});
  }
  return batch_of<uint32_t>(
      __builtin_shufflevector(pairs, Vector<uint16_t>{}, 0, 8, 1, 9, 2, 10, 3, 11));
#endif
}

template <typename Element>
Lanes<Element> load_elements(intptr_t address) {
  if constexpr (sizeof(Element) < 4) {
    return load_widened<Element>(address);
  } else {
    return load<Element>(address);
  }
}

template <typename Element>
void store_elements(intptr_t address, Lanes<Element> value) {
  if constexpr (sizeof(Element) >= 4) {
    store(address, value);
  } else {
#ifdef WEFT_AVX512
    store_where<Element>(Lanes<Element>(~0U), address, value);
#else
    // GCC 12 makes good code of a conversion only where it halves the width.
    constexpr int64_t count = lanes<uint32_t>;
    const auto pairs = __builtin_convertvector(vector_of(value), Vector<uint16_t, count>);
    store_vector<Element, count>(address, __builtin_convertvector(pairs, Vector<Element, count>));
#endif
  }
}

// Past the cache, to an aligned address.
template <typename T>
void stream(intptr_t address, Batch<T> value) {
#if defined(WEFT_AVX512)
  _mm512_stream_si512(reinterpret_cast<__m512i*>(address), value);
#elif defined(WEFT_AVX2)
  _mm256_stream_si256(reinterpret_cast<__m256i*>(address), value);
#elif defined(__x86_64__)
  _mm_stream_si128(reinterpret_cast<__m128i*>(address), value);
#else
  store(address, value);
#endif
}

inline Batch<float> from_f16(Batch<uint32_t> bits) {
#if defined(WEFT_AVX512)
  return _mm512_maskz_cvtph_ps(0xffff, _mm512_maskz_cvtepi32_epi16(0xffff, bits));
#elif defined(WEFT_AVX2)
  const __m128i high = _mm256_extracti128_si256(bits, 1);
  return _mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128(bits), high));
#else
  return each_lane<float>(
      [&](int i) { return math::from_f16(static_cast<uint16_t>(vector_of(bits)[i])); });
#endif
}

inline Batch<uint32_t> to_f16(Batch<float> value) {
#if defined(WEFT_AVX512)
  const __m256i halves = _mm512_maskz_cvtps_ph(0xffff, value, _MM_FROUND_TO_NEAREST_INT);
  return _mm512_maskz_cvtepu16_epi32(0xffff, halves);
#elif defined(WEFT_AVX2)
  return _mm256_cvtepu16_epi32(_mm256_cvtps_ph(value, _MM_FROUND_TO_NEAREST_INT));
#else
  return each_lane<uint32_t>([&](int i) { return math::to_f16(vector_of(value)[i]); });
#endif
}

inline Batch<uint32_t> to_bf16(Batch<float> value) {
  const auto bits = vector_of(as<uint32_t>(value));
  const auto rounded = bits + 0x7fff + ((bits >> 16) & 1);
  const auto quiet = bits | 0x400000;
  return batch_of<uint32_t>(((bits & 0x7fffffff) > 0x7f800000 ? quiet : rounded) >> 16);
}

}  // namespace weft::simd::WEFT_TARGET
