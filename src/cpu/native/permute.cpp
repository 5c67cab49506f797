#include "cpu/native/permute.hpp"

namespace weft::native {
namespace {

using enum Mnemonic;

Reg permute_bytes(Vectors& vectors, int element_bytes, std::span<const Reg> chunks,
                  const Sources& sources) {
  const int total = chunks[0].bytes;
  Reg result;
  for (int which = 0; which < std::ssize(chunks); ++which) {
    std::array<int8_t, 16> control{};
    for (int byte = 0; byte < total; ++byte) {
      const Source source = sources[byte / element_bytes];
      control[byte] = static_cast<int8_t>(
          source.vector == which ? source.lane * element_bytes + byte % element_bytes : -1);
    }
    const Reg part = vectors.instruction(
        vpshufb, chunks[which].low(16), vectors.listing.constant(Bank::vector, control.data(), 16));
    result = result ? vectors.instruction(vorps, result, part) : part;
  }
  return result.low(total);
}

// Where each 4-byte word of an AVX2 vector comes from.
using WordSources = std::array<Source, 8>;

// Those that come from one vector, which is `chunk`. A permute across the halves is the slow kind.
Reg move_words(Vectors& vectors, Reg chunk, int vector, const WordSources& words) {
  std::array<int32_t, 8> indices{};
  int differences = 0;
  for (int word = 0; word < 8; ++word) {
    indices[word] = words[word].vector == vector ? words[word].lane : word;
    differences |= indices[word] ^ word;
  }
  if (differences == 0) return chunk;
  const Reg control = vectors.listing.constant(Bank::vector, indices.data(), 32);
  return differences < 4 ? vectors.instruction(vpermilps_variable, chunk, control)
                         : vectors.instruction(vpermps, control, chunk);
}

Reg move_and_blend(Vectors& vectors, std::span<const Reg> chunks, const WordSources& words) {
  Reg result;
  for (int which = 0; which < std::ssize(chunks); ++which) {
    int taken = 0;
    for (int word = 0; word < 8; ++word) taken |= int{words[word].vector == which} << word;
    if (taken == 0) continue;
    const Reg part = move_words(vectors, chunks[which], which, words);
    result = result ? vectors.instruction(vpblendd, result, part, taken) : part;
  }
  return result ? result : chunks[0];
}

// If no two vectors give the same word, as with any odd step, one permute serves them all.
Reg blend_and_move(Vectors& vectors, std::span<const Reg> chunks, WordSources words) {
  WordSources in_place;
  for (Source& source : words) {
    if (source.vector < 0) continue;
    Source& holder = in_place[source.lane];
    if (holder.vector >= 0 && holder.vector != source.vector) return {};
    holder = source;
    source.vector = 0;
  }
  return move_words(vectors, move_and_blend(vectors, chunks, in_place), 0, words);
}

Reg permute_words(Vectors& vectors, int element_bytes, std::span<const Reg> chunks,
                  const Sources& sources) {
  const int each = element_bytes / 4;
  WordSources words;
  for (int word = 0; word < 8; ++word)
    words[word] = {sources[word / each].vector, sources[word / each].lane * each + word % each};
  if (const Reg result = blend_and_move(vectors, chunks, words)) return result;
  return move_and_blend(vectors, chunks, words);
}

// Each step keeps the lanes that are already placed, and takes those of one more vector.
Reg permute_pairs(Vectors& vectors, int element_bytes, std::span<const Reg> chunks,
                  const Sources& sources) {
  Listing& listing = vectors.listing;
  const int lanes = vectors.lanes;
  auto control = [&](int which) {
    std::array<uint8_t, 64> indices{};
    for (int lane = 0; lane < lanes; ++lane) {
      const Source source = sources[lane];
      indices[lane * element_bytes] = source.vector == which ? lanes + source.lane
                                      : which == 1           ? source.lane
                                                             : lane;
    }
    return listing.constant(Bank::vector, indices.data(), lanes * element_bytes);
  };
  const bool words = element_bytes == 2;
  Reg result = chunks[0];
  if (chunks.size() == 1) {
    return vectors.instruction(words ? vpermw : vpermps + element_bytes / 8, control(1), result);
  }
  for (int which = 1; which < std::ssize(chunks); ++which) {
    result = listing.emit({.mnemonic = words ? vpermt2w : vpermt2ps + element_bytes / 8,
                           .out = listing.fresh(Bank::vector, result.bytes),
                           .tied = result,
                           .first = control(which),
                           .second = chunks[which]});
  }
  return result;
}

}  // namespace

Reg permute(Vectors& vectors, int element_bytes, std::span<const Reg> chunks,
            const Sources& sources) {
  if (chunks[0].bytes <= 16) return permute_bytes(vectors, element_bytes, chunks, sources);
  if (vectors.evex) return permute_pairs(vectors, element_bytes, chunks, sources);
  return permute_words(vectors, element_bytes, chunks, sources);
}

}  // namespace weft::native
