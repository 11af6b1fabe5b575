// The error bounds are the PTX manual's, plus the simulator's own rounding.
#include "cases.h"

namespace gpulab::hardware {
namespace {

class Catalogue {
 public:
  // `operands` lists the result and then the sources. T stands for the opcode's last type, and D for the one before.
  void add(const std::string& pattern, const Types& operands, Tolerance tolerance = {}) {
    for (const std::string& name : expand(pattern)) {
      std::size_t last = name.rfind('.');
      std::size_t previous = name.rfind('.', last - 1);
      Types types = operands;
      for (std::string& type : types) {
        if (type == "T") type = name.substr(last + 1);
        if (type == "D") type = name.substr(previous + 1, last - previous - 1);
      }
      cases.push_back({name, {types[0]}, {types.begin() + 1, types.end()}, tolerance});
    }
  }

  void addMatrix(const std::string& pattern, const std::string& sum, const std::string& input, int sums, int left,
                 int right) {
    for (const std::string& name : expand("mma.sync.aligned." + pattern)) {
      Types sources(left + right, input);
      sources.insert(sources.end(), sums, sum);
      cases.push_back(
          {.name = name, .results = Types(sums, sum), .sources = sources, .braces = {sums, left, right, sums}});
    }
  }

  std::vector<Case> cases;
};

const Types ternary = {"T", "T", "T", "T"};
const Types test = {"pred", "T", "T"};
const Types conversion = {"D", "T"};

void addInteger(Catalogue& all) {
  all.add("{add,sub,mul.lo,mul.hi,div,rem,min,max}.{s,u}{16,32,64}", binary);
  all.add("{mad.lo,mad.hi,sad}.{s,u}{16,32,64}", ternary);
  all.add("{neg,abs}.s{16,32,64}", unary);
  all.add("{add,sub}.sat.s32", binary);
  all.add("mad.hi.sat.s32", ternary);
  all.add("mul24.{lo,hi}.{s,u}32", binary);
  all.add("mad24.{lo,hi}.{s,u}32", ternary);
  all.add("mul.wide.{s,u}16", {"b32", "T", "T"});
  all.add("mul.wide.{s,u}32", {"b64", "T", "T"});
  all.add("mad.wide.{s,u}16", {"b32", "T", "T", "b32"});
  all.add("mad.wide.{s,u}32", {"b64", "T", "T", "b64"});
}

void addBitwise(Catalogue& all) {
  all.add("mov.{pred,b16,b32,b64,s16,u32,s64,f32,f64}", unary);
  all.add("{and,or,xor}.{pred,b16,b32,b64}", binary);
  all.add("not.pred", unary);
  all.add("{not,cnot}.b{16,32,64}", unary);
  all.add("{shl.b,shr.u,shr.s}{16,32,64}", {"T", "T", "count"});
  all.add("shf.{l,r}.{wrap,clamp}.b32", {"T", "T", "T", "count"});
  all.add("{popc.b,clz.b,bfind.s,bfind.u,bfind.shiftamt.s,bfind.shiftamt.u}{32,64}", {"b32", "T"});
  all.add("brev.b{32,64}", unary);
  all.add("bfe.{s,u}{32,64}", {"T", "T", "count", "count"});
  all.add("bfi.b{32,64}", {"T", "T", "T", "count", "count"});
  all.add("fns.b32", {"T", "T", "lane", "count"});
  all.add("prmt.b32{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}", {"b32", "b32", "b32", "b32"});
  for (int table : {0x1a, 0x96, 0xca, 0xe8}) {
    all.add("lop3.b32", ternary);
    all.cases.back().immediate = table;
  }
}

void addComparison(Catalogue& all) {
  all.add("setp.{eq,ne,lt,le,gt,ge}.{s,u}{16,32,64}", test);
  all.add("setp.{lo,ls,hi,hs}.u32", test);
  all.add("setp.{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}.{f16,bf16,f32,ftz.f32,f64}", test);
  all.add("setp.lt.{and,or,xor}.{s16,u32,s64,f32,f64}", {"pred", "T", "T", "pred"});
  all.add("set.{lt,ne}.{u32,f32}.{s32,u64,f32,f64}", {"D", "T", "T"});
  all.add("set.{eq,geu}.{f16.f16,f16x2.f16x2,u32.f16x2,bf16x2.bf16x2}", {"D", "T", "T"});
  all.add("selp.{b16,s16,b32,b64,f32,f64}", {"T", "T", "T", "pred"});
  all.add("slct.{b32,f64}.{s32,f32}", {"D", "D", "D", "T"});
  all.add("slct.ftz.b32.f32", {"D", "D", "D", "T"});
  all.add("testp.{finite,infinite,number,notanumber,normal,subnormal}.f{32,64}", {"pred", "T"});
}

void addFloating(Catalogue& all) {
  all.add("{add,sub,mul,div}.{rn,rz,rm,rp}.{f32,ftz.f32,f64}", binary);
  all.add("{add,sub,mul}.{f32,sat.f32,rm.ftz.sat.f32,f64}", binary);
  all.add("fma.{rn,rz,rm,rp}.{f32,ftz.f32,sat.f32,f64}", ternary);
  all.add("mad.rn.f{32,64}", ternary);
  all.add("{rcp,sqrt}.{rn,rz,rm,rp}.{f32,ftz.f32,f64}", unary);
  all.add("{min,max}.{f32,ftz.f32,NaN.f32,f64}", binary);
  all.add("{neg,abs}.{f32,ftz.f32,f64}", unary);
  all.add("copysign.f{32,64}", binary);
}

void addApproximate(Catalogue& all) {
  all.add("{rcp,sqrt}.approx{,.ftz}.f32", unary, {.ulps = 1});
  all.add("{rsqrt,ex2}.approx{,.ftz}.f32", unary, {.ulps = 2});
  all.add("div.{approx,full}{,.ftz}.f32", binary, {.ulps = 2});
  all.add("{sin,cos}.approx{,.ftz}.f32", unary, {.absolute = 0x1p-21});
  all.add("lg2.approx{,.ftz}.f32", unary, {.ulps = 2, .absolute = 0x1p-22});
  all.add("tanh.approx.f32", unary, {.ulps = 0x1p12});
  all.add("rsqrt.approx.f64", unary, {.ulps = 2});
  all.add("{rcp,rsqrt}.approx.ftz.f64", unary, {.ulps = 0x1p33});
  all.add("{ex2.approx.f16,ex2.approx.ftz.bf16,tanh.approx.f16,tanh.approx.bf16}{,x2}", unary, {.ulps = 1});
}

void addNarrow(Catalogue& all) {
  all.add("{add,sub,mul}.{f16,ftz.f16,sat.f16,rn.f16x2,bf16,rn.bf16x2}", binary);
  all.add("fma.rn.{f16,ftz.f16,sat.f16,relu.f16,f16x2,bf16,relu.bf16,bf16x2}", ternary);
  all.add("{min,max}.{f16,NaN.f16,f16x2,bf16,NaN.bf16x2}", binary);
  all.add("{neg,abs}.{f16,ftz.f16,f16x2,bf16,bf16x2}", unary);
}

void addConversion(Catalogue& all) {
  all.add("cvt.{s,u}{8,16,32,64}.{s,u}{8,16,32,64}", conversion);
  all.add(
      "cvt.sat.{s8.s16,u8.s16,u16.s16,s16.u16,s16.s32,u16.s32,u8.u32,s32.u32,u32.s32,s32.s64,u32.s64,u32.u64,s64.u64,"
      "u64.s64}",
      conversion);
  all.add("cvt.{rn,rz,rm,rp}.{f16,bf16,f32,f64}.{s,u}{16,32,64}", conversion);
  all.add("cvt.rn.{f16,f32,f64}.{s,u}8", conversion);
  all.add("cvt.{rni,rzi,rmi,rpi}.{s,u}{16,32,64}.{f16,bf16,f32,f64}", conversion);
  all.add("cvt.{rni,rzi}.{s,u}8.{f16,f32,f64}", conversion);
  all.add("cvt.{rmi,rpi}.ftz.{s32,u64,f32}.f32", conversion);
  all.add("cvt.{rni,rzi,rmi,rpi}.{f16.f16,bf16.bf16,f32.f32,f64.f64}", conversion);
  all.add("cvt.{rn,rz,rm,rp}.{f16.f32,f16.f64,bf16.f32,bf16.f64,f32.f64,ftz.f32.f64}", conversion);
  all.add("cvt.{f32.f16,f64.f16,f32.bf16,f64.bf16,f64.f32,ftz.f64.f32,ftz.f32.f32,sat.f32.f32,sat.f64.f64}",
          conversion);
  all.add("cvt.rn.{sat.f16.f32,sat.f32.f64,sat.f32.s32,f16.bf16,bf16.f16}", conversion);
  all.add("cvt.{rn,rz}.{relu,satfinite}.{f16,bf16}.f32", conversion);
  all.add("cvt.{rn,rz,rn.relu}.{f16x2,bf16x2}.f32", {"D", "T", "T"});
  all.add("cvt.{rna,rn,rz}.tf32.f32", conversion);
}

void addPacked(Catalogue& all) {
  const Types words = {"b32", "b32", "b32", "b32"};
  all.add("{vadd,vsub,vavrg,vabsdiff,vmin,vmax}{2,4}.{s32.s32.s32,u32.u32.u32}", words);
  all.add("{vadd,vsub,vabsdiff}{2,4}.{s32.s32.s32,u32.u32.u32}.sat", words);
  all.add("vabsdiff{2,4}.{s32.s32.s32,u32.u32.u32}.add", words);
  all.add("vset{2,4}.{s32.s32,u32.u32}.{eq,ne,lt,le,gt,ge}", words);
  all.add("{dp4a,dp2a.lo,dp2a.hi}.{s,u}32.{s,u}32", words);
}

void addMatrix(Catalogue& all) {
  all.addMatrix("m16n8k16.row.col.f32.f16.f16.f32", "f32", "f16x2", 4, 4, 2);
  all.addMatrix("m16n8k8.row.col.f32.f16.f16.f32", "f32", "f16x2", 4, 2, 1);
  all.addMatrix("m16n8k16.row.col.f16.f16.f16.f16", "f16x2", "f16x2", 2, 4, 2);
  all.addMatrix("m16n8k8.row.col.f16.f16.f16.f16", "f16x2", "f16x2", 2, 2, 1);
  all.addMatrix("m16n8k16.row.col.f32.bf16.bf16.f32", "f32", "bf16x2", 4, 4, 2);
  all.addMatrix("m16n8k8.row.col.f32.bf16.bf16.f32", "f32", "bf16x2", 4, 2, 1);
  all.addMatrix("m16n8k8.row.col.f32.tf32.tf32.f32", "f32", "tf32", 4, 4, 2);
  all.addMatrix("m16n8k4.row.col.f32.tf32.tf32.f32", "f32", "tf32", 4, 2, 1);
  all.addMatrix("m8n8k16.row.col.s32.s8.u8.s32", "s32", "b32", 2, 1, 1);
  all.addMatrix("m16n8k16.row.col{,.satfinite}.s32.{s8.s8,u8.u8}.s32", "s32", "b32", 4, 2, 1);
  all.addMatrix("m16n8k32.row.col.s32.s8.s8.s32", "s32", "b32", 4, 4, 2);
  all.addMatrix("m8n8k4.row.col.f64.f64.f64.f64", "f64", "f64", 2, 1, 1);
}

}  // namespace

std::vector<Case> instructionCases() {
  Catalogue all;
  for (auto add : {addInteger, addBitwise, addComparison, addFloating, addApproximate, addNarrow, addConversion,
                   addPacked, addMatrix}) {
    add(all);
  }
  return all.cases;
}

}  // namespace gpulab::hardware
