<?php

// Written by tools/generate.php from the OpenAPI document. Do not edit.

declare(strict_types=1);

namespace Sekali\Refusals;

use Sekali\Refusal;

/** 413 `body_too_large` */
final class BodyTooLarge extends Refusal
{
}
