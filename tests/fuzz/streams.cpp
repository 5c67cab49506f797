// Saved streams. An input is one byte that chooses a program, and then a saved stream of it without
// the checksum. A right one is put back, since anyone can forge it.
#include <array>
#include <cstring>

#include "fuzz/calls.hpp"
#include "runtime/stream_program.hpp"
#include "stream/sequences.hpp"

namespace weft::fuzz {
namespace {

using Stream = std::unique_ptr<weft_stream, cli::Releaser<weft_stream_free>>;

constexpr size_t word_bytes = sizeof(int64_t);
constexpr size_t first_count = 1 + 3 * word_bytes;  // after the magic, version and fingerprint

struct Subject {
  cli::Program program;
  std::vector<weft_array> inputs;  // their shapes, at some length
  Stream fresh;
};

Subject make_subject(uint64_t seed) {
  const std::string text = test::random_sequence_program(seed);
  const auto unbound = attempt<cli::Program>(weft_program_parse, serial_context().get(), "fuzz",
                                             text.data(), text.size());
  const auto sizer = attempt<cli::Instance>(weft_instance_new, unbound.get());
  // A program has no meaning at some lengths, and then no shapes.
  for (int64_t length = 60; length < 1000; ++length) {
    weft_array first{.size = sizeof first};
    must(weft_instance_set_dim(sizer.get(), "T", length));
    if (succeeds(weft_instance_get_shape(sizer.get(), WEFT_INPUT, 0, &first))) break;
  }
  auto shapes = [&](weft_role role) {
    std::vector<weft_array> arrays(weft_program_count(unbound.get(), role), {sizeof(weft_array)});
    for (size_t index = 0; index < arrays.size(); ++index) {
      must(weft_instance_get_shape(sizer.get(), role, index, &arrays[index]));
    }
    return arrays;
  };
  Random random(seed);
  Arrays params;
  for (const weft_array& shape : shapes(WEFT_PARAM)) params.add_random(shape, random);
  Subject subject{attempt<cli::Program>(weft_program_bind, unbound.get(), params.views.data(),
                                        params.views.size()),
                  shapes(WEFT_INPUT)};
  const auto instance = attempt<cli::Instance>(weft_instance_new, subject.program.get());
  subject.fresh = attempt<Stream>(weft_stream_new, instance.get(), "T");
  expect(subject.fresh != nullptr, "the program does not stream");
  return subject;
}

// They are kept, so that each compiles once.
const Subject& subject_for(uint8_t choice) {
  static std::array<Subject, 64> subjects;
  Subject& subject = subjects[choice % subjects.size()];
  if (!subject.program) subject = make_subject(choice % subjects.size());
  return subject;
}

void push_some(const Subject& subject, const Stream& stream, int64_t positions, Random& random) {
  Arrays inputs;
  for (weft_array shape : subject.inputs) {
    const size_t index = inputs.views.size();
    const int axis = weft_stream_axis(stream.get(), WEFT_INPUT, index);
    if (axis >= 0) shape.shape[axis] = weft_stream_intake(stream.get(), index, positions);
    if (axis >= 0 && shape.shape[axis] < 0) return;
    inputs.add_random(shape, random);
  }
  succeeds(weft_stream_push(stream.get(), inputs.views.data(), inputs.views.size()));
}

void take_ready(const Subject& subject, const Stream& stream) {
  for (size_t index = 0; index < weft_program_count(subject.program.get(), WEFT_OUTPUT); ++index) {
    weft_array shape{.size = sizeof shape};
    if (!succeeds(weft_stream_get_shape(stream.get(), index, &shape))) continue;
    Arrays taken;
    taken.add_zeros(shape);
    must(weft_stream_take(stream.get(), index, taken.views.data()));
  }
}

std::string saved_bytes(const Stream& stream) {
  size_t length = 0;
  must(weft_stream_save(stream.get(), nullptr, 0, &length));
  std::string bytes(length, '\0');
  must(weft_stream_save(stream.get(), bytes.data(), length, &length));
  return bytes;
}

std::string genuine_input(char choice, Random& random) {
  const Subject& subject = subject_for(choice);
  const auto stream = attempt<Stream>(weft_stream_clone, subject.fresh.get());
  for (int64_t left = random.between(0, 6); left > 0; --left) {
    push_some(subject, stream, random.pick({1, 4}), random);
    if (random.one_in(2)) take_ready(subject, stream);
  }
  if (random.one_in(8)) succeeds(weft_stream_flush(stream.get()));
  const std::string bytes = saved_bytes(stream);
  return choice + bytes.substr(0, bytes.size() - word_bytes);
}

}  // namespace

void feed_saved_stream(std::string_view bytes) {
  if (bytes.empty()) return;
  const Subject& subject = subject_for(bytes[0]);
  std::string forged(bytes.substr(1));
  const uint64_t checksum = runtime::mix_bytes(0, std::as_bytes(std::span(forged)));
  forged.append(reinterpret_cast<const char*>(&checksum), word_bytes);
  const std::vector<char> exact(forged.begin(), forged.end());

  Random random(0);
  const auto stream = attempt<Stream>(weft_stream_clone, subject.fresh.get());
  push_some(subject, stream, 4, random);
  const std::string before = saved_bytes(stream);
  if (!succeeds(weft_stream_restore(stream.get(), exact.data(), exact.size()))) {
    return expect(saved_bytes(stream) == before, "bytes that were refused changed the stream");
  }
  const std::string after = saved_bytes(stream);
  must(weft_stream_restore(stream.get(), after.data(), after.size()));
  expect(saved_bytes(stream) == after, "a stream changed when it was saved and restored");
  push_some(subject, stream, 4, random);
  take_ready(subject, stream);
  succeeds(weft_stream_flush(stream.get()));
  take_ready(subject, stream);
}

// Counts are checked against each other, so one change moves several of them by the same amount.
void mutate_saved_stream(std::string& bytes, Random& random) {
  if (bytes.size() < first_count || random.one_in(16)) bytes = genuine_input(bytes[0], random);
  if (random.one_in(4)) {
    std::string saved = bytes.substr(1);
    mutate_bytes(saved, random);
    bytes = bytes[0] + saved;
    return;
  }
  const auto shift = static_cast<uint64_t>(awkward_integer(random));
  const bool all = random.one_in(2);
  for (size_t at = first_count; at + word_bytes <= bytes.size(); at += word_bytes) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes[at], word_bytes);
    const bool is_position = at > first_count && word > 0 && word < 100;
    if (all ? is_position : random.one_in(16)) word += shift;
    std::memcpy(&bytes[at], &word, word_bytes);
  }
}

}  // namespace weft::fuzz
