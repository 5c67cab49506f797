#pragma once
#include <map>
#include <tuple>
#include <vector>

#include "cpu/native/pixels.hpp"
#include "cpu/native/transfer.hpp"
#include "micro/routine.hpp"

namespace weft::native {

// Loads and stores whole vectors with a small step, such as -1 or the 3 of a pixel's colours, by
// permuting contiguous chunks. Operations on neighbouring elements form a group and share chunks.
// So do two gathers whose indices differ by one: each lane reads both elements at once.
//
// A step is taken apart one prime factor at a time, so that 16 costs four permutes for each vector.
class Interleaver {
 public:
  Interleaver(Vectors& vectors, const micro::Routine& routine);

  bool handles(uint32_t op) const { return !members_.empty() && members_[op].group >= 0; }
  // Begins a new set of vectors, numbered by `copy`.
  void restart();
  Reg load(uint32_t op, int copy, const Place& place);
  Reg gather(uint32_t op, int copy, Place place, Reg index);
  // Writes when the last of the group has come.
  void store(uint32_t op, int copy, const Place& place, Reg value);

 private:
  struct Member {
    int group = -1;
    int offset = 0;  // in elements from the group's first
  };

  // Of the elements that a group spans, those that leave `residue` modulo `modulus` fill some
  // vectors. This is one of them.
  struct Part {
    int modulus;
    int residue;
    int number;
    bool in_final_lanes = false;  // of the coarser parts that it is joined into
  };

  void group_strided(const micro::Routine& routine);
  void pair_gathers(const micro::Routine& routine);
  Reg& held(const Member& member, int copy, Part part);
  Reg split(const Member& member, int copy, const Place& place, Part part);
  Reg join(const Member& member, int copy, const Place& place, Part part);
  Pixels pixels(const Member& member, Place place);
  Reg reversed(DType dtype, Reg packed);
  Place chunk(const Member& member, const Place& place, int number);

  Vectors& vectors_;
  Transfer transfer_;
  std::vector<Member> members_;    // for each operation, or empty
  std::vector<uint32_t> offsets_;  // for each group, a bit for each of its members
  std::map<std::tuple<int, int, int, int, int, bool>, Reg> held_;  // by group, copy and part
};

}  // namespace weft::native
