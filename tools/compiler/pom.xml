<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>warpjar-compiler</artifactId>
  <description>Compiles CUDA sources into areas and Java classes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-ptx</artifactId>
    </dependency>
    <dependency>
      <!-- Tests compile what is generated. -->
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
