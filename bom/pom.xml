<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of JUnit and the like would reach those who import it. -->
  <groupId>dev.warpjar</groupId>
  <artifactId>warpjar-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Warpjar BOM</name>
  <description>One version for all of Warpjar's libraries.</description>
  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-ptx</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-compiler</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-backend-common</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-backend-ffm</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-backend-jcuda</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-backend-fake</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-tck</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-blas</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-algorithms</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-junit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-cli</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- So that ./build spotless:apply finds the plugin in every module. -->
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
