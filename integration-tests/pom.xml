<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>warpjar-integration-tests</artifactId>
  <description>Tests across modules.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-ffm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-jcuda</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- The launchers' test runs its jars. -->
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-examples</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-backend-fake</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-compiler</artifactId>
      <scope>test</scope>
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
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>mock-libcuda</excludedGroups>
            </configuration>
          </execution>
          <execution>
            <!-- A JVM of their own: the loader answers any later request for libcuda with the mock. -->
            <id>mock-libcuda</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>mock-libcuda</groups>
              <argLine>-XX:+UseSerialGC --enable-native-access=ALL-UNNAMED</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>dev.warpjar</groupId>
        <artifactId>warpjar-maven-plugin</artifactId>
        <configuration>
          <packageName>dev.warpjar.integration</packageName>
          <cubins>sm_90</cubins>
          <testAreas>
            <area>
              <name>megakernel/iterations</name>
              <tiers>sm_75,sm_90</tiers>
            </area>
          </testAreas>
        </configuration>
      </plugin>
      <plugin>
        <!-- Builds the projects in src/it against this reactor's jars. -DskipITs skips them. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <skip>${skipTests}</skip>
          <systemPropertyVariables>
            <consumer.warpjar.version>${project.version}</consumer.warpjar.version>
            <consumer.maven.home>${maven.home}</consumer.maven.home>
            <consumer.outer.repository>${settings.localRepository}</consumer.outer.repository>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
