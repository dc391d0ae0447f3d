package dev.warpjar.backend.fake.check.race;

/** Takes a remembered access. */
interface AccessVisitor {
  void visit(int offset, long stamp, int site, boolean wrote);
}
