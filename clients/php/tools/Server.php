<?php

declare(strict_types=1);

namespace Sekali\Tools;

use RuntimeException;

/** The built sekali on an empty database, for as long as this object lives. `SEKALI_BINARY` names another build. */
final class Server
{
    public const ADMIN_KEY = 'an-admin-key-only-for-tests';

    public readonly string $url;

    private readonly string $folder;

    /** @var resource */
    private $process;

    public function __construct()
    {
        $target = getenv('CARGO_TARGET_DIR') ?: __DIR__ . '/../../../target';
        $binary = realpath(getenv('SEKALI_BINARY') ?: "$target/debug/sekali")
            ?: throw new RuntimeException('sekali is not built. Run `cargo build` first.');
        $this->folder = sys_get_temp_dir() . '/sekali-php-' . bin2hex(random_bytes(8));
        mkdir($this->folder);
        $log = ['file', "$this->folder/log", 'a'];
        $this->process = proc_open(
            [$binary, 'serve', '--listen', '127.0.0.1:0'],
            [1 => $log, 2 => $log],
            $pipes,
            $this->folder,
            ['SEKALI_API_KEY' => self::ADMIN_KEY],
        );

        while (preg_match('/(127\.0\.0\.1:[1-9]\d*)\D/', file_get_contents("$this->folder/log"), $found) !== 1) {
            if (!proc_get_status($this->process)['running']) {
                throw new RuntimeException('sekali stopped: ' . file_get_contents("$this->folder/log"));
            }
            usleep(10_000);
        }
        $this->url = "http://$found[1]";
    }

    /** @return array<string, mixed> */
    public function document(): array
    {
        return json_decode(file_get_contents("$this->url/openapi.json"), true, flags: JSON_THROW_ON_ERROR);
    }

    public function __destruct()
    {
        proc_terminate($this->process);
        proc_close($this->process);
        array_map(unlink(...), glob("$this->folder/{.sekali,}*", GLOB_BRACE));
        rmdir($this->folder);
    }
}
