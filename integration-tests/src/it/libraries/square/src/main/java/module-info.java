module com.example.square {
  requires dev.warpjar;

  exports com.example.square;
}
