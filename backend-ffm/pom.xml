<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>warpjar-backend-ffm</artifactId>
  <description>The CUDA driver through java.lang.foreign.</description>

  <properties>
    <test.jvm.options>--enable-native-access=dev.warpjar.backend.ffm</test.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-common</artifactId>
    </dependency>
  </dependencies>
</project>
