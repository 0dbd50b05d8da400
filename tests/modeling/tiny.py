"""Real hub-format models, small enough to make on the spot."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from tests.modeling.planted import FILLER


def save_tokenizer(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "seriously", "please", *FILLER]
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1", [("[CLS]", 2), ("[SEP]", 3)]
    )
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(
        folder
    )
    torch.manual_seed(0)
    return len(words)


def tiny_encoder(folder):
    size = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.BertModel(
        transformers.BertConfig(vocab_size=save_tokenizer(folder), **size)
    ).save_pretrained(folder)
    return folder


def tiny_language_model(folder):
    config = transformers.GPT2Config(
        vocab_size=save_tokenizer(folder), n_embd=8, n_layer=1, n_head=1, bos_token_id=2, eos_token_id=3
    )
    transformers.GPT2LMHeadModel(config).save_pretrained(folder)
    return folder
