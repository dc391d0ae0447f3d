module com.example.ramp {
  requires transitive dev.warpjar;

  exports com.example.ramp;
}
