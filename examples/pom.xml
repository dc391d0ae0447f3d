<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>warpjar-examples</artifactId>
  <description>Programs built on Warpjar.</description>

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
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-jcuda</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.drewnoakes</groupId>
      <artifactId>metadata-extractor</artifactId>
      <version>2.22.0</version>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-tck</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-maven-plugin</artifactId>
        <configuration>
          <packageName>dev.warpjar.examples.kernels</packageName>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
