<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>warpjar-benchmarks</artifactId>
  <description>Warpjar beside C++ and its JVM peers.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-ffm</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-fake</artifactId>
    </dependency>
  </dependencies>
</project>
