module com.example.program {
  requires com.example.ramp;
  requires com.example.square;
}
