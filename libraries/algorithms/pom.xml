<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>warpjar-algorithms</artifactId>
  <description>Sorts, scans, selections and random numbers, with only the driver.</description>

  <properties>
    <test.jvm.options>--enable-native-access=ALL-UNNAMED</test.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-ffm</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-maven-plugin</artifactId>
        <configuration>
          <packageName>dev.warpjar.algorithms.kernels</packageName>
          <bindings>2</bindings>
          <cubins>sm_75,sm_80,sm_86,sm_89,sm_90,sm_100,sm_120</cubins>
          <includeDirectories>
            <directory>src/main/resources/META-INF/cuda/include</directory>
          </includeDirectories>
          <areas>
            <area>
              <name>moves</name>
              <tiers>sm_75,sm_90</tiers>
            </area>
          </areas>
          <testAreas>
            <area>
              <name>own_types</name>
              <cubins>sm_90</cubins>
            </area>
          </testAreas>
        </configuration>
      </plugin>
      <!-- The tests need the backends, which the module does not read. -->
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
