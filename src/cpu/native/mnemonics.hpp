#pragma once
#include <cstdint>

// Every instruction that the engine emits: its name in Xbyak, a suffix that tells its forms apart,
// its operands (encode.cpp), and its traits. A form for 64-bit lanes follows that for 32-bit lanes,
// and one for 16-bit lanes that for bytes.
// clang-format off
#define WEFT_PAIR(X, narrow, wide, suffix, operands, traits) \
  X(narrow, suffix, operands, (traits) | broadcasts_4)       \
  X(wide, suffix, operands, (traits) | broadcasts_8)
#define WEFT_PLAIN_PAIR(X, narrow, wide, suffix, operands) \
  X(narrow, suffix, operands, 0)                           \
  X(wide, suffix, operands, 0)
#define WEFT_NARROW(X, name, traits)      \
  X(name##b, , (vd(), va(), b()), traits) \
  X(name##w, , (vd(), va(), b()), traits)
#define WEFT_FUSED(X, name)                                                          \
  WEFT_PAIR(X, name##231ps, name##231pd, , (vd(), va(), b()), fused)                 \
  WEFT_PAIR(X, name##213ps, name##213pd, , (vd(), va(), b()), 0)                     \
  WEFT_PAIR(X, name##132ps, name##132pd, , (vd(), va(), b()), 0)

#define WEFT_MNEMONICS(X)                                                            \
  WEFT_PAIR(X, vaddps, vaddpd, , (vd(), va(), b()), commutes)                        \
  WEFT_PAIR(X, vsubps, vsubpd, , (vd(), va(), b()), 0)                               \
  WEFT_PAIR(X, vmulps, vmulpd, , (vd(), va(), b()), commutes)                        \
  WEFT_PAIR(X, vdivps, vdivpd, , (vd(), va(), b()), 0)                               \
  WEFT_PAIR(X, vminps, vminpd, , (vd(), va(), b()), 0)                               \
  WEFT_PAIR(X, vmaxps, vmaxpd, , (vd(), va(), b()), 0)                               \
  WEFT_PAIR(X, vrangeps, vrangepd, , (vd(), va(), b(), i()), commutes)               \
  WEFT_PAIR(X, vsqrtps, vsqrtpd, , (vd(), b()), 0)                                   \
  WEFT_PAIR(X, vroundps, vroundpd, , (vd(), b(), i()), 0)                            \
  WEFT_PAIR(X, vrndscaleps, vrndscalepd, , (vd(), b(), i()), 0)                      \
  WEFT_FUSED(X, vfmadd)                                                              \
  WEFT_FUSED(X, vfnmadd)                                                             \
  WEFT_FUSED(X, vfmsub)                                                              \
  WEFT_FUSED(X, vfnmsub)                                                             \
  WEFT_PAIR(X, vandps, vandpd, , (vd(), va(), b()), commutes)                        \
  WEFT_PAIR(X, vorps, vorpd, , (vd(), va(), b()), commutes)                          \
  WEFT_PAIR(X, vxorps, vxorpd, , (vd(), va(), b()), commutes)                        \
  WEFT_PAIR(X, vandnps, vandnpd, , (vd(), va(), b()), 0)                             \
  WEFT_PAIR(X, vpaddd, vpaddq, , (vd(), va(), b()), commutes)                        \
  WEFT_PAIR(X, vpsubd, vpsubq, , (vd(), va(), b()), 0)                               \
  WEFT_PAIR(X, vpmulld, vpmullq, , (vd(), va(), b()), commutes)                      \
  WEFT_PAIR(X, vpminsd, vpminsq, , (vd(), va(), b()), commutes)                      \
  WEFT_PAIR(X, vpmaxsd, vpmaxsq, , (vd(), va(), b()), commutes)                      \
  WEFT_PAIR(X, vpabsd, vpabsq, , (vd(), b()), 0)                                     \
  X(vpmuludq, , (vd(), va(), b()), commutes | broadcasts_8)                          \
  WEFT_PAIR(X, vpsllvd, vpsllvq, , (vd(), va(), b()), 0)                             \
  WEFT_PAIR(X, vpsrlvd, vpsrlvq, , (vd(), va(), b()), 0)                             \
  WEFT_PAIR(X, vpsravd, vpsravq, , (vd(), va(), b()), 0)                             \
  WEFT_PAIR(X, vpslld, vpsllq, , (vd(), va(), i()), 0)                               \
  WEFT_PAIR(X, vpsrld, vpsrlq, , (vd(), va(), i()), 0)                               \
  WEFT_PAIR(X, vpsrad, vpsraq, , (vd(), va(), i()), 0)                               \
  WEFT_PAIR(X, vcmpps, vcmppd, , (vd(), va(), b(), i()), 0)                          \
  WEFT_PAIR(X, vcmpps, vcmppd, _mask, (kd(), va(), b(), i()), 0)                     \
  WEFT_PAIR(X, vpcmpeqd, vpcmpeqq, , (vd(), va(), b()), commutes)                    \
  WEFT_PAIR(X, vpcmpgtd, vpcmpgtq, , (vd(), va(), b()), 0)                           \
  WEFT_PAIR(X, vpcmpd, vpcmpq, _mask, (kd(), va(), b(), i()), 0)                     \
  WEFT_PAIR(X, vblendmps, vblendmpd, , (vd(), va(), b()), 0)                         \
  X(vblendvps, , (vd(), va(), b(), vm()), 0)                                         \
  X(vpblendd, , (vd(), va(), b(), i()), 0)                                           \
  X(vptestmb, , (kd(), va(), b()), 0)                                                \
  WEFT_NARROW(X, vpadd, commutes)                                                    \
  WEFT_NARROW(X, vpadds, commutes)                                                   \
  WEFT_NARROW(X, vpaddus, commutes)                                                  \
  WEFT_NARROW(X, vpsub, 0)                                                           \
  WEFT_NARROW(X, vpsubs, 0)                                                          \
  WEFT_NARROW(X, vpsubus, 0)                                                         \
  WEFT_NARROW(X, vpmins, commutes)                                                   \
  WEFT_NARROW(X, vpminu, commutes)                                                   \
  WEFT_NARROW(X, vpmaxs, commutes)                                                   \
  WEFT_NARROW(X, vpmaxu, commutes)                                                   \
  WEFT_NARROW(X, vpcmpeq, commutes)                                                  \
  WEFT_NARROW(X, vpcmpgt, 0)                                                         \
  WEFT_NARROW(X, vpblendm, 0)                                                        \
  WEFT_PLAIN_PAIR(X, vpcmpb, vpcmpw, _mask, (kd(), va(), b(), i()))                  \
  WEFT_PLAIN_PAIR(X, vpcmpub, vpcmpuw, _mask, (kd(), va(), b(), i()))                \
  WEFT_PLAIN_PAIR(X, vpabsb, vpabsw, , (vd(), b()))                                  \
  X(vpblendvb, , (vd(), va(), b(), vm()), 0)                                         \
  X(vpmullw, , (vd(), va(), b()), commutes)                                          \
  X(vpmulhw, , (vd(), va(), b()), commutes)                                          \
  X(vpmulhuw, , (vd(), va(), b()), commutes)                                         \
  X(vpmaddwd, , (vd(), va(), b()), commutes)                                         \
  X(vpsadbw, , (vd(), va(), b()), commutes)                                          \
  X(vpsllw, , (vd(), va(), i()), 0)                                                  \
  X(vpsrlw, , (vd(), va(), i()), 0)                                                  \
  X(vpsraw, , (vd(), va(), i()), 0)                                                  \
  X(vpacksswb, , (vd(), va(), b()), 0)                                               \
  X(vpackuswb, , (vd(), va(), b()), 0)                                               \
  X(vpackssdw, , (vd(), va(), b()), 0)                                               \
  X(vpackusdw, , (vd(), va(), b()), 0)                                               \
  X(kandq, , (kd(), ka(), kb()), registers_only)                                     \
  X(kandnq, , (kd(), ka(), kb()), registers_only)                                    \
  X(korq, , (kd(), ka(), kb()), registers_only)                                      \
  X(kxorq, , (kd(), ka(), kb()), registers_only)                                     \
  X(knotq, , (kd(), ka()), 0)                                                        \
  X(kshiftrq, , (kd(), ka(), i()), 0)                                                \
  X(kunpckwd, , (kd(), ka(), kb()), registers_only)                                  \
  X(kunpckdq, , (kd(), ka(), kb()), registers_only)                                  \
  X(kandw, , (kd(), ka(), kb()), registers_only)                                     \
  X(kandnw, , (kd(), ka(), kb()), registers_only)                                    \
  X(korw, , (kd(), ka(), kb()), registers_only)                                      \
  X(kxorw, , (kd(), ka(), kb()), registers_only)                                     \
  X(kunpckbw, , (kd(), ka(), kb()), registers_only)                                  \
  WEFT_PLAIN_PAIR(X, kmovw, kmovq, , (kd(), b()))                                    \
  WEFT_PLAIN_PAIR(X, kmovw, kmovq, _store, (at(), ka()))                             \
  X(kmovw, _from_general, (kd(), ea()), 0)                                           \
  X(kmovw, _to_general, (ed(), ka()), 0)                                             \
  WEFT_PLAIN_PAIR(X, vmovmskps, vmovmskpd, , (ed(), va()))                           \
  WEFT_PLAIN_PAIR(X, vcvtdq2ps, vcvtdq2pd, , (vd(), b()))                            \
  WEFT_PLAIN_PAIR(X, vcvtqq2ps, vcvtqq2pd, , (vd(), b()))                            \
  WEFT_PLAIN_PAIR(X, vcvttps2dq, vcvttps2qq, , (vd(), b()))                          \
  WEFT_PLAIN_PAIR(X, vcvttpd2dq, vcvttpd2qq, , (vd(), b()))                          \
  WEFT_PLAIN_PAIR(X, vcvtpd2ps, vcvtps2pd, , (vd(), b()))                            \
  X(vcvtph2ps, , (vd(), b()), 0)                                                     \
  X(vcvtps2ph, , (vd(), va(), i()), 0)                                               \
  WEFT_PLAIN_PAIR(X, vpmovzxbd, vpmovzxbq, , (vd(), b()))                            \
  X(vpmovsxbd, , (vd(), b()), 0)                                                     \
  X(vpmovzxbw, , (vd(), b()), 0)                                                     \
  X(vpmovsxbw, , (vd(), b()), 0)                                                     \
  X(vpmovzxwd, , (vd(), b()), 0)                                                     \
  X(vpmovsxwd, , (vd(), b()), 0)                                                     \
  X(vpmovsxdq, , (vd(), b()), 0)                                                     \
  X(vpmovdb, , (vd(), va()), 0)                                                      \
  X(vpmovwb, , (vd(), va()), 0)                                                      \
  X(vpmovdw, , (vd(), va()), 0)                                                      \
  X(vpmovqd, , (vd(), va()), 0)                                                      \
  X(vpshufb, , (vd(), va(), b()), 0)                                                 \
  X(vpermilps, , (vd(), b(), i()), 0)                                                \
  X(vpermilps, _variable, (vd(), va(), b()), 0)                                      \
  X(vunpcklpd, , (vd(), va(), b()), 0)                                               \
  X(vunpckhpd, , (vd(), va(), b()), 0)                                               \
  X(vpermpd, _fixed, (vd(), b(), i()), 0)                                            \
  X(vshuff64x2, , (vd(), va(), b(), i()), 0)                                         \
  WEFT_PLAIN_PAIR(X, vpermps, vpermpd, , (vd(), va(), b()))                          \
  WEFT_PLAIN_PAIR(X, vpermt2ps, vpermt2pd, , (vd(), va(), b()))                      \
  X(vpermw, , (vd(), va(), b()), 0)                                                  \
  X(vpermt2w, , (vd(), va(), b()), 0)                                                \
  X(vextractf128, , (vd(), va(), i()), 0)                                            \
  X(vextractf32x4, , (vd(), va(), i()), 0)                                           \
  X(vextractf64x4, , (vd(), za(), i()), 0)                                           \
  X(vinsertf128, , (vd(), va(), b(), i()), 0)                                        \
  X(vinsertf32x4, , (vd(), va(), b(), i()), 0)                                       \
  X(vinsertf64x4, , (zd(), za(), b(), i()), 0)                                       \
  WEFT_PLAIN_PAIR(X, vpbroadcastb, vpbroadcastw, , (vd(), b()))                      \
  WEFT_PLAIN_PAIR(X, vpbroadcastd, vpbroadcastq, , (vd(), b()))                      \
  X(vpbroadcastd, _general, (vd(), ea()), 0)                                         \
  X(vpbroadcastq, _general, (vd(), qa()), 0)                                         \
  X(vmovq, _from_general, (vd(), qa()), 0)                                           \
  X(vpextrq, , (qd(), va(), i()), 0)                                                 \
  X(vmovq, _to_general, (qd(), va()), 0)                                             \
  WEFT_PLAIN_PAIR(X, vmovdqu8, vmovdqu16, , (vd(), b()))                             \
  WEFT_PLAIN_PAIR(X, vmovups, vmovupd, , (vd(), b()))                                \
  WEFT_PLAIN_PAIR(X, vmovdqu8, vmovdqu16, _store, (at(), va()))                      \
  WEFT_PLAIN_PAIR(X, vmovups, vmovupd, _store, (at(), va()))                         \
  WEFT_PLAIN_PAIR(X, vmovss, vmovsd, , (vd(), at()))                                 \
  WEFT_PLAIN_PAIR(X, vpinsrb, vpinsrw, , (vd(), va(), at(), i()))                    \
  WEFT_PLAIN_PAIR(X, vpinsrd, vpinsrq, , (vd(), va(), at(), i()))                    \
  WEFT_PLAIN_PAIR(X, vpextrb, vpextrw, _store, (at(), va(), i()))                    \
  WEFT_PLAIN_PAIR(X, vpextrd, vpextrq, _store, (at(), va(), i()))                    \
  WEFT_PLAIN_PAIR(X, vmovss, vmovsd, _store, (at(), va()))                           \
  WEFT_PLAIN_PAIR(X, vmaskmovps, vmaskmovpd, , (vd(), vm(), at()))                   \
  WEFT_PLAIN_PAIR(X, vmaskmovps, vmaskmovpd, _store, (at(), vm(), va()))             \
  WEFT_PLAIN_PAIR(X, vgatherdps, vgatherdpd, , (vd(), at()))                         \
  WEFT_PLAIN_PAIR(X, vgatherqps, vgatherqpd, , (vd(), at()))                         \
  X(mov, , (rd(), b()), 0)                                                           \
  X(mov, _constant, (rd(), i64()), 0)                                                \
  X(mov, _store, (at(), ra()), 0)                                                    \
  X(movsxd, , (qd(), b()), 0)                                                        \
  X(lea, , (rd(), at()), 0)                                                          \
  X(add, , (rd(), b()), 0)                                                           \
  X(add, _constant, (rd(), i32()), 0)                                                \
  X(sub, , (rd(), b()), 0)                                                           \
  X(neg, , (rd()), 0)                                                                \
  X(imul, , (rd(), b()), 0)                                                          \
  X(imul, _constant, (rd(), b(), i32()), 0)                                          \
  X(and_, constant, (rd(), i32()), 0)                                                \
  X(sar, _constant, (rd(), i()), 0)                                                  \
  X(bzhi, , (qd(), b(), qa()), 0)                                                    \
  X(cmp, , (ra(), b()), 0)                                                           \
  X(cmp, _constant, (b(), i32()), 0)                                                 \
  X(test, _constant, (ea(), i32()), 0)                                               \
  X(cmove, , (rd(), b()), 0)                                                         \
  X(cmovg, , (rd(), b()), 0)                                                         \
  X(prefetcht0, , (at()), 0)

// The operand is the label whose number is the immediate.
#define WEFT_JUMPS(X) X(jmp) X(je) X(jne) X(jl) X(jle) X(jg)
// clang-format on

namespace weft::native {

enum class Mnemonic : uint16_t {
#define WEFT_NAME(name, suffix, operands, traits) name##suffix,
  WEFT_MNEMONICS(WEFT_NAME)
#undef WEFT_NAME
#define WEFT_NAME(name) name,
      WEFT_JUMPS(WEFT_NAME)
#undef WEFT_NAME
          label,
  copy,      // out = tied
  argument,  // out = the address of the Call
  stream,    // stores `first`, past the cache if the base register is aligned
  raise,     // writes the byte 1 unless the general register `mask` is zero
  call_out,  // call_out.hpp; `mask` is a general register with a bit for each lane
};

enum Trait : uint8_t {
  commutes = 1,        // `first` and `second` may swap
  broadcasts_4 = 2,    // works on 4-byte lanes: AVX-512 can mask them, and broadcast `second`
  broadcasts_8 = 4,    // likewise on 8-byte lanes
  fused = 8,           // first * second + tied; the next two pairs overwrite a factor instead
  registers_only = 16  // `second` cannot be in memory
};

inline constexpr uint8_t mnemonic_traits[] = {
#define WEFT_TRAITS(name, suffix, operands, traits) (traits),
    WEFT_MNEMONICS(WEFT_TRAITS)
#undef WEFT_TRAITS
};

constexpr bool has(Mnemonic mnemonic, int trait) {
  const int traits =
      mnemonic < Mnemonic::jmp ? mnemonic_traits[static_cast<int>(mnemonic)] : int{registers_only};
  return (traits & trait) != 0;
}

constexpr bool is_jump(Mnemonic mnemonic) {
  return mnemonic >= Mnemonic::jmp && mnemonic < Mnemonic::label;
}

// The mnemonic that many places further down the table.
constexpr Mnemonic operator+(Mnemonic mnemonic, int places) {
  return static_cast<Mnemonic>(static_cast<int>(mnemonic) + places);
}

}  // namespace weft::native
