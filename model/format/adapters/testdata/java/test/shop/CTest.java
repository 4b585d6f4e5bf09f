package shop;

import java.nio.file.*;
import org.junit.jupiter.api.*;

class CTest {
    @Test
    void works() throws Exception {
        Files.writeString(Path.of("ran.txt"), "shop.CTest\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        Assertions.assertEquals(4, Calc.twice(2));
    }
}
