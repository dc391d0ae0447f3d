package dev.warpjar.backend.fake.differential;

import java.util.List;

/**
 * Writes the kernel that runs a form. Thread {@code i} reads and writes element {@code i} of rows
 * of 64-bit words, one row for each operand.
 *
 * <p>A form may name the temporaries {@code %byte}, {@code %t0}, {@code %t1}, {@code %q0} and
 * {@code %q1}, the predicate {@code %even}, and its thread's scratch memory: {@code %global},
 * {@code %shared}, or {@code %generic} for the latter's generic address. {@code %globalTile} and
 * {@code %sharedTile} are the scratch memory of the whole warp.
 */
final class FormKernel {
  static final int BLOCK = 128;
  private static final String HEADER = ".version 8.7\n.target sm_90\n.address_size 64\n";

  private final StringBuilder ptx = new StringBuilder();
  private final Form form;
  private int inputsUsed;
  private int outputsUsed;

  private FormKernel(Form form) {
    this.form = form;
  }

  /** Returns a module with a kernel for each form. */
  static String module(List<Form> forms) {
    StringBuilder module = new StringBuilder(HEADER);
    for (int i = 0; i < forms.size(); i++) {
      module.append(write(name(i), forms.get(i)));
    }
    return module.toString();
  }

  static String name(int index) {
    return "form" + index;
  }

  private static String write(String name, Form form) {
    FormKernel kernel = new FormKernel(form);
    kernel.ptx.append(".visible .entry ").append(name);
    kernel.ptx.append("(.param .u64 in, .param .u64 out, .param .u64 scratch)\n{\n");
    kernel.body();
    return kernel.ptx.append("}\n").toString();
  }

  private void body() {
    add(".reg .b32 %case, %t<2>", ".reg .b64 %in, %out");
    add("mov.u32 %t0, %tid.x", "mov.u32 %t1, %ctaid.x");
    add("mad.lo.u32 %case, %t1, " + BLOCK + ", %t0");
    point("%in", "in", Long.BYTES);
    point("%out", "out", Long.BYTES);
    if (form.text().contains("%q")) {
      add(".reg .b128 %q<2>");
    }
    if (form.text().contains("%byte")) {
      add(".reg .b8 %byte");
    }
    if (form.text().contains("%even")) {
      add(".reg .pred %even", "and.b32 %t1, %t0, 1", "setp.eq.u32 %even, %t1, 0");
    }
    if (form.usesScratch()) {
      prepareScratch();
    }
    loadInputs(form.inputs());
    List<Operand> outputs = form.outputs();
    for (int i = 0; i < outputs.size(); i++) {
      // A guarded form must leave this value in the lanes that it skips.
      String type = type(outputs.get(i));
      add(
          ".reg" + type + " %o" + i,
          "mov" + type + " %o" + i + (type.equals(".pred") ? ", 1" : ", 77"));
    }
    add(form.fill(input -> input ? "%i" + inputsUsed++ : "%o" + outputsUsed++));
    storeOutputs(outputs);
    if (form.usesShared()) {
      add("bar.warp.sync -1");
      copy("shared", "global");
    }
    add("ret");
  }

  private void point(String register, String parameter, int bytesPerCase) {
    add("ld.param.u64 " + register + ", [" + parameter + "]");
    add("mad.wide.u32 " + register + ", %case, " + bytesPerCase + ", " + register);
  }

  private void prepareScratch() {
    add(".reg .b64 %global, %globalTile, %back");
    point("%global", "scratch", Cases.SCRATCH_BYTES);
    add("and.b32 %t1, %t0, 31", "mul.wide.u32 %back, %t1, " + Cases.SCRATCH_BYTES);
    add("sub.u64 %globalTile, %global, %back");
    if (form.usesShared()) {
      add(".shared .align 128 .b8 tile[" + BLOCK * Cases.SCRATCH_BYTES + "]");
      add(".reg .b64 %shared, %sharedTile, %generic, %c<2>", "mov.u64 %shared, tile");
      add("mad.wide.u32 %shared, %t0, " + Cases.SCRATCH_BYTES + ", %shared");
      add("sub.u64 %sharedTile, %shared, %back", "cvta.shared.u64 %generic, %shared");
      copy("global", "shared");
      add("bar.warp.sync -1");
    }
  }

  private void copy(String from, String to) {
    for (int offset = 0; offset < Cases.SCRATCH_BYTES; offset += 16) {
      add("ld." + from + ".v2.b64 {%c0, %c1}, [%" + from + "+" + offset + "]");
      add("st." + to + ".v2.b64 [%" + to + "+" + offset + "], {%c0, %c1}");
    }
  }

  private void loadInputs(List<Operand> inputs) {
    for (int i = 0; i < inputs.size(); i++) {
      String type = type(inputs.get(i));
      add(".reg" + type + " %i" + i);
      if (inputs.get(i).isPredicate()) {
        add("ld.global.b32 %t1, " + row("%in", i), "setp.ne.u32 %i" + i + ", %t1, 0");
      } else {
        add("ld.global" + type + " %i" + i + ", " + row("%in", i));
      }
    }
  }

  private void storeOutputs(List<Operand> outputs) {
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).isPredicate()) {
        add("selp.b32 %t1, 1, 0, %o" + i, "st.global.b32 " + row("%out", i) + ", %t1");
      } else {
        add("st.global" + type(outputs.get(i)) + " " + row("%out", i) + ", %o" + i);
      }
    }
  }

  private String row(String base, int index) {
    return "[" + base + "+" + index * form.cases() * Long.BYTES + "]";
  }

  private static String type(Operand operand) {
    return operand.isPredicate() ? ".pred" : ".b" + operand.registerBits();
  }

  private void add(String... statements) {
    for (String statement : statements) {
      ptx.append("  ").append(statement).append(";\n");
    }
  }
}
