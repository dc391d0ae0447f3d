<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>warpjar-maven-plugin</artifactId>
  <description>Runs the Warpjar compiler in a Maven build.</description>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-compiler</artifactId>
    </dependency>
  </dependencies>
</project>
