<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>warpjar-junit</artifactId>
  <description>JUnit 5 support for testing kernels.</description>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-fake</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-params</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
