<?php

declare(strict_types=1);

namespace Sekali\Tools;

/** Makes the route methods, their types and the refusals from an OpenAPI document. */
final class Generator
{
    public const SOURCES = __DIR__ . '/../src';

    /** What a route's method may need to import. */
    private const IMPORTS = [
        'BatchIncomplete::' => 'Sekali\BatchIncomplete',
        'Format::' => 'Sekali\Http\Format',
        'new Request' => 'Sekali\Http\Request',
        '): Pages' => 'Sekali\Pages',
        'from Shapes' => 'Sekali\Shapes',
    ];

    /** @var array<string, array<string, mixed>> */
    private readonly array $schemas;

    /** @param array<string, mixed> $document */
    public function __construct(private readonly array $document)
    {
        $this->schemas = $document['components']['schemas'];
    }

    /** @return array<string, string> Each file's text, by its path under `src`. */
    public function files(): array
    {
        $files = ['Shapes.php' => $this->shapes()] + $this->routeTraits() + $this->refusals();
        ksort($files);

        return $files;
    }

    /** @return array<string, string> The same, as it was last written. */
    public static function filesOnDisk(): array
    {
        $files = [];
        foreach (['Shapes.php', 'Routes/*', 'Refusals/*'] as $pattern) {
            foreach (glob(self::SOURCES . "/$pattern") as $file) {
                $files[substr($file, strlen(self::SOURCES) + 1)] = file_get_contents($file);
            }
        }
        ksort($files);

        return $files;
    }

    public static function className(string $words): string
    {
        return str_replace(' ', '', ucwords(preg_replace('/[^A-Za-z0-9]+/', ' ', $words)));
    }

    /** @param list<string> $paragraphs */
    public static function comment(array $paragraphs): string
    {
        $text = str_replace('*/', '* /', implode("\n\n", array_filter($paragraphs)));
        $lines = array_map(fn (string $line): string => rtrim(" * $line"), explode("\n", $text));

        return "/**\n" . implode("\n", $lines) . "\n */";
    }

    /** @return iterable<array{string, string, array<string, mixed>}> The verb, the path and the operation. */
    private function routes(): iterable
    {
        foreach ($this->document['paths'] as $path => $routes) {
            // Only the gateways themselves call these.
            if (str_starts_with($path, '/gateways/')) {
                continue;
            }
            foreach ($routes as $verb => $route) {
                yield [strtoupper($verb), $path, $route];
            }
        }
    }

    private function shapes(): string
    {
        $types = new Types($this->schemas);
        $aliases = [];
        foreach ($this->schemas as $name => $schema) {
            if ($types->hasAlias($name)) {
                $aliases[] = "@phpstan-type $name " . $types->of($schema);
            }
        }
        $comment = self::comment(['The arrays that the API takes and returns.', ...$aliases]);

        return self::file('Sekali', [], "$comment\ninterface Shapes\n{\n}");
    }

    /** @return array<string, string> A trait for each tag, and one that uses them all. */
    private function routeTraits(): array
    {
        $groups = [];
        foreach ($this->routes() as [$verb, $path, $route]) {
            $groups[self::className($route['tags'][0] ?? 'other') . 'Routes'][] = [$verb, $path, $route];
        }
        ksort($groups);

        $files = [];
        foreach ($groups as $trait => $routes) {
            $files["Routes/$trait.php"] = $this->routeTrait($trait, $routes);
        }
        $uses = implode('', array_map(fn (string $trait): string => "    use $trait;\n", array_keys($groups)));
        $files['Routes/AllRoutes.php'] = self::file('Sekali\Routes', [], "trait AllRoutes\n{\n$uses}");

        return $files;
    }

    /** @param list<array{string, string, array<string, mixed>}> $routes */
    private function routeTrait(string $trait, array $routes): string
    {
        $types = new Types($this->schemas);
        $methods = array_map(fn (array $route): string => (new Method($types, ...$route))->source(), $routes);
        ksort($types->used);
        $aliases = array_map(fn (string $name) => "@phpstan-import-type $name from Shapes", array_keys($types->used));
        $comment = self::comment(['A part of `Client`.', implode("\n", $aliases)]);
        $code = "$comment\ntrait $trait\n{\n" . Types::indent(implode("\n\n", $methods)) . "\n}";
        $imports = array_filter(self::IMPORTS, fn (string $sign) => str_contains($code, $sign), ARRAY_FILTER_USE_KEY);

        return self::file('Sekali\Routes', $imports, $code);
    }

    /** @return array<string, string> A class for each code that some route answers with a 4xx. */
    private function refusals(): array
    {
        $files = [];
        foreach ($this->routes() as [, , $route]) {
            foreach ($route['responses'] as $status => $response) {
                $examples = $response['content']['application/problem+json']['examples'] ?? [];
                foreach ($status < 500 ? array_column($examples, 'value') : [] as $problem) {
                    $files['Refusals/' . self::className($problem['code']) . '.php'] ??= self::refusal($problem);
                }
            }
        }

        return $files;
    }

    /** @param array<string, mixed> $problem */
    private static function refusal(array $problem): string
    {
        $class = self::className($problem['code']);
        $comment = "/** {$problem['status']} `{$problem['code']}` */";

        return self::file('Sekali\Refusals', ['Sekali\Refusal'], "$comment\nfinal class $class extends Refusal\n{\n}");
    }

    /** @param array<string> $imports */
    private static function file(string $namespace, array $imports, string $code): string
    {
        return implode("\n\n", array_filter([
            '<?php',
            '// Written by tools/generate.php from the OpenAPI document. Do not edit.',
            'declare(strict_types=1);',
            "namespace $namespace;",
            implode("\n", array_map(fn (string $class): string => "use $class;", $imports)),
            $code,
        ])) . "\n";
    }
}
